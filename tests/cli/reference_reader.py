"""A second reader of pkx files, which follows docs/format.md and shares no code with pkx.

It opens a binary ciphertext with a JSON secret key of cs:ristretto255. It is for tests: nothing
in it runs in constant time.
"""

import base64
import hashlib
import hmac
import io
import json
import math
import struct

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

SCHEME = b"cs:ristretto255"

# ristretto255 (RFC 9496), on affine Edwards points.
P = 2**255 - 19
Q = 2**252 + 27742317777372353535851937790883648493
D = -121665 * pow(121666, -1, P) % P
ROOT_OF_MINUS_ONE = pow(2, (P - 1) // 4, P)


def absolute(x):
    return -x % P if x % P % 2 else x % P


def inverse_root(v):
    """The non-negative 1/sqrt(v), for a square v."""
    root = pow(v, (P + 3) // 8, P)
    if (root * root - v) % P:
        root *= ROOT_OF_MINUS_ONE
    assert (root * root - v) % P == 0
    return absolute(pow(root, -1, P))


def decode(data):
    s = int.from_bytes(data, "little")
    assert 0 < s < P
    assert s % 2 == 0
    u1, u2 = 1 - s * s, 1 + s * s
    v = -D * u1 * u1 - u2 * u2
    root = inverse_root(v * u2 * u2 % P)
    x, y = absolute(2 * s * root * u2), u1 * root * root * u2 * v % P
    assert y != 0
    assert x * y % P % 2 == 0
    return x, y


def encode(point):
    x, y = point
    u1, u2 = (1 + y) * (1 - y), x * y
    root = inverse_root(u1 * u2 * u2 % P)
    denominator = root * u2
    if u2 % P % 2:
        x, y = y * ROOT_OF_MINUS_ONE, x * ROOT_OF_MINUS_ONE
        denominator = root * u1 * inverse_root((-1 - D) % P)
    if x % P % 2:
        y = -y
    return absolute(denominator * (1 - y)).to_bytes(32, "little")


def multiply(a, b):
    cross = D * a[0] * b[0] * a[1] * b[1]
    return (
        (a[0] * b[1] + a[1] * b[0]) * pow(1 + cross, -1, P) % P,
        (a[1] * b[1] + a[0] * b[0]) * pow(1 - cross, -1, P) % P,
    )


def power(base, exponent):
    result = (0, 1)
    for bit in bin(exponent % Q)[2:]:
        result = multiply(result, result)
        if bit == "1":
            result = multiply(result, base)
    return result


def labelled(label, *parts):
    digest = hashlib.sha256()
    for part in (b"pkx/1/" + label, *parts):
        digest.update(struct.pack("<Q", len(part)) + part)
    return digest.digest()


def draw(key, number, size):
    state = struct.pack("<QQ", 0, number)
    return Cipher(algorithms.ChaCha20(key, state), None).encryptor().update(bytes(size))


def xor(a, b):
    return bytes(x ^ y for x, y in zip(a, b, strict=True))


class Fields(io.BytesIO):
    def u32(self):
        return struct.unpack("<I", self.read(4))[0]

    def blob(self):
        return self.read(self.u32())


def decapsulate(seed, fingerprint, encapsulation):
    key = labelled(b"cramer-shoup-key", SCHEME, seed)
    w, x, y, z = (int.from_bytes(draw(key, n, 48), "little") for n in range(4))
    u1, u2, e, v = (encapsulation[at : at + 32] for at in range(0, 128, 32))
    alpha = int.from_bytes(labelled(b"cramer-shoup-alpha", u1 + u2 + e), "little")
    if (u2, v) != (encode(power(decode(u1), w)), encode(power(decode(u1), x + alpha * y))):
        return None
    secret = encode(multiply(decode(e), power(decode(u1), z)))
    return labelled(b"kem", SCHEME, fingerprint, encapsulation, secret)


def find_file_key(header, seed, fingerprint):
    for _ in range(header.u32()):
        scheme = header.blob()
        for _ in range(header.u32()):
            encapsulation, wrapped = header.blob(), header.blob()
            shared = scheme == SCHEME and decapsulate(seed, fingerprint, encapsulation)
            if shared:
                file_key = xor(wrapped[16:], labelled(b"wrap-pad", shared, wrapped[:16]))
                assert labelled(b"wrap-tag", shared, file_key)[:16] == wrapped[:16]
                return file_key
    raise LookupError("no stanza opens")


class Cobblestone:
    def __init__(self, file_key, salt, context):
        info = b"c2sp.org/chunked-encryption@v1+AEAD_AES_256_GCM\0" + salt + context
        first = hmac.digest(file_key, info + b"\1", "sha512")
        derived = first + hmac.digest(file_key, first + info + b"\2", "sha512")
        self.cipher, self.base, self.commitment = (
            AESGCM(derived[:32]),
            derived[32:44],
            derived[44:76],
        )

    def each(self, operation, data, size):
        return b"".join(
            operation(xor(self.base, (at // size).to_bytes(12, "big")), data[at : at + size], None)
            for at in range(0, len(data) + 1, size)
        )

    def seal(self, plaintext):
        return self.each(self.cipher.encrypt, plaintext, 16384)

    def open(self, chunks):
        return self.each(self.cipher.decrypt, chunks, 16400)


def open_payload(file, file_key, context):
    cipher = Cobblestone(file_key, file.read(24), context)
    assert file.read(32) == cipher.commitment
    return cipher.open(file.read())


def open_signed_payload(payload, file_key, checksum):
    """The sender's ed25519 key, and the plaintext."""
    scheme = b"ed25519"
    context = labelled(b"signed-payload", checksum, scheme)
    stream = open_payload(io.BytesIO(payload), file_key, context)
    sender = stream[:32]
    fingerprint = labelled(b"public-key", scheme, hashlib.sha256(sender).digest())
    binding = (context, payload[24:56], labelled(b"segment-binding", file_key))
    segments = []
    for number, at in enumerate(range(0, len(stream) + 1, 2**18)):
        signed = stream[at : at + 2**18]
        place = struct.pack("<Q", number), struct.pack("<Q", len(signed) < 2**18)
        segments.append(signed[:-64])
        message = labelled(
            b"signed-segment", *binding, *place, hashlib.sha256(signed[:-64]).digest()
        )
        Ed25519PublicKey.from_public_bytes(sender).verify(
            signed[-64:], labelled(b"signed", scheme, fingerprint, message)
        )
    return sender, b"".join(segments)[32:]


def join_shares(shares):
    """The file key, from each holder's number and share."""
    secret = 0
    for holder, share in shares.items():
        weight = math.prod(
            other * pow(other - holder, -1, Q) for other in shares if other != holder
        )
        secret += weight * int.from_bytes(share, "little")
    return labelled(b"threshold-key", (secret % Q).to_bytes(32, "little"))


def decrypt(key_file, ciphertext):
    key = json.loads(key_file)
    file = Fields(ciphertext)
    assert file.read(10) == b"\x89pkx\r\n\x1a\n\x01\x04"
    scheme, body = file.blob(), file.blob()
    leaves = (hashlib.sha256(body[at : at + 2**18]).digest() for at in range(0, len(body), 2**18))
    checksum = labelled(b"ciphertext", scheme, *leaves)
    assert file.read(32) == checksum
    seed, fingerprint = base64.b64decode(key["key"]), bytes.fromhex(key["fingerprint"])
    return open_payload(file, find_file_key(Fields(body), seed, fingerprint), checksum)
