"""An identity plugin for age's tagged recipients, with its key in the identity itself. It shares no
code with pkx."""

import hashlib
import hmac

from cryptography.hazmat.primitives import hpke
from cryptography.hazmat.primitives.asymmetric import ec, mlkem
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from plugin_side import bech32, bech32_data, call, decode, first_phase, send


class Token:
    def __init__(self, seed):
        self.identity = bech32("AGE-PLUGIN-TOKEN-", seed)
        secrets = hashlib.shake_256(seed).digest(95)
        self.ml_kem = mlkem.MLKEM768PrivateKey.from_seed_bytes(secrets[:64])
        self.p256 = ec.derive_private_key(int.from_bytes(secrets[64:], "big"), ec.SECP256R1())
        self.compressed, self.point = (
            self.p256.public_key().public_bytes(Encoding.X962, spelling)
            for spelling in (PublicFormat.CompressedPoint, PublicFormat.UncompressedPoint)
        )
        self.ml_kem_key = self.ml_kem.public_key().public_bytes_raw()
        self.recipients = {
            "p256tagv2": bech32("age1tag", self.compressed),
            "mlkem768p256tagv2": bech32("age1tagpq", self.ml_kem_key + self.point),
        }

    def unwrap(self, kind, tag, enc, body):
        """None if the tag is another key's."""
        info = b"age-encryption.org/" + kind.encode()
        key_digest = hashlib.sha256(bech32_data(self.recipients[kind])).digest()
        if tag != hmac.digest(info, enc + key_digest, "sha256")[:4]:
            return None
        if kind == "p256tagv2":
            suite = hpke.Suite(hpke.KEM.P256, hpke.KDF.HKDF_SHA256, hpke.AEAD.CHACHA20_POLY1305)
            return suite.decrypt(enc + body, self.p256, info)
        return self.open_hybrid(enc, body, info)

    def open_hybrid(self, enc, body, info):
        """The package's HPKE lacks this KEM."""
        ciphertext, share = enc[:1088], enc[1088:]
        theirs = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), share)
        halves = self.ml_kem.decapsulate(ciphertext) + self.p256.exchange(ec.ECDH(), theirs)
        shared = hashlib.sha3_256(halves + share + self.point + b"MLKEM768-P256").digest()
        suite = b"HPKE-v1HPKE" + bytes.fromhex("005000010003")

        def extract(salt, labelled):
            return hmac.digest(salt, suite + labelled, "sha256")

        def expand(label, size):
            context = b"\0" + extract(b"", b"psk_id_hash") + extract(b"", b"info_hash" + info)
            block = bytes([0, size]) + suite + label + context + b"\1"
            return hmac.digest(extract(shared, b"secret"), block, "sha256")[:size]

        return ChaCha20Poly1305(expand(b"key", 32)).decrypt(expand(b"base_nonce", 12), body, None)


def serve():
    commands = first_phase()
    token = next(
        Token(bech32_data(words[1])) for words, _ in commands if words[0] == "add-identity"
    )
    for words, body in commands:
        if words[0] == "recipient-stanza" and words[2] in token.recipients:
            kind, tag, enc = words[2:]
            if key := token.unwrap(kind, decode(tag), decode(enc), body):
                call("file-key 0", key)
                break
    send("done")
