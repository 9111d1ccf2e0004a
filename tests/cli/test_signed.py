"""Files that prove their sender."""

import base64
import json
import os

import pytest
from reference_reader import Cobblestone, open_signed_payload
from support import KIB, Frame, noise, read, shell, write

pytestmark = pytest.mark.usefixtures("keys")
SIGNED_SEGMENT = 256 * KIB
SEGMENT = SIGNED_SEGMENT - 64
XWING_KEY = 1248
SIGN = ["encrypt", "-r", "bob.pub", "--sign", "alice.key"]
OPEN = ["decrypt", "-i", "bob.key", "--from", "alice.pub"]
PLAIN = noise(3 * SEGMENT + 1000)


class Insider:
    """A recipient, who knows the file key and can seal anything under it."""

    def __init__(self, pkx, name, key="bob.key"):
        facts = pkx.json("inspect", "--json", "-i", key, "--show-file-key", name)
        self.key = bytes.fromhex(facts["file_key"])
        self.frame = Frame.decode("ciphertext", read(name))
        salt, context = self.frame.payload[:24], bytes.fromhex(facts["payload_context"])
        self.cipher = Cobblestone(self.key, salt, context)
        self.stream = self.cipher.open(self.frame.payload[56:])

    def sealing(self, stream):
        self.frame.payload = self.frame.payload[:56] + self.cipher.seal(stream)
        return self.frame.encode()


def test_every_edge_from_a_file_and_from_a_pipe(pkx):
    edges = [0, 16 * KIB - 64, 16 * KIB, 240 * KIB - 32, SEGMENT, 2 * SEGMENT]
    for size in {max(0, edge - XWING_KEY + step) for edge in edges for step in (-1, 0, 1)}:
        plain = PLAIN[:size]
        write("sealed", pkx(*SIGN, write("plain", plain)).stdout)
        assert pkx(*OPEN, data=read("sealed")).stdout == plain
        write("sealed", pkx(*SIGN, data=plain).stdout)
        assert pkx(*OPEN, "sealed").stdout == plain


def test_a_second_reader_checks_the_signatures(pkx):
    pkx("keygen", "-s", "ed25519", "-o", "signer")
    pkx("encrypt", "-r", "bob.pub", "--sign", "signer.key", "-o", "f", data=PLAIN)
    insider = Insider(pkx, "f")
    sender = base64.b64decode(json.loads(read("signer.pub"))["key"])
    frame = insider.frame
    assert open_signed_payload(frame.payload, insider.key, frame.checksum()) == (sender, PLAIN)


def test_only_the_named_senders_pass(pkx):
    pkx("keygen", "-o", "carol")
    pkx(*SIGN, "-o", "f", data=b"hi")
    alice = pkx.json("inspect", "--json", "alice.pub")["fingerprint"]
    assert pkx.json("inspect", "--json", "f")["signed"] is True
    assert f"good signature by {alice}" in pkx(*OPEN, "f").stderr
    assert "could be anyone" in pkx("decrypt", "-i", "bob.key", "f").stderr
    bob = ["decrypt", "-i", "bob.key"]
    for spelling in ("--line", "--ssh"):
        line = pkx("pubkey", spelling, "alice.pub").stdout.decode()
        assert pkx(*bob, "--from", "carol.pub", "--from", line, "f").stdout == b"hi"
    for mode in ([], ["--check"], ["--range", "0:1"], ["--salvage"]):
        assert not pkx.refuses(4, alice, *bob, "--from", "carol.pub", *mode, "f").stdout
        for form in ("binary", "age"):
            unsigned = pkx("encrypt", "-r", "bob.pub", "--format", form, data=b"hi").stdout
            assert not pkx.refuses(4, "not signed", *OPEN, *mode, data=unsigned).stdout


def test_a_recipient_cannot_forge_to_another(pkx):
    pkx(*SIGN, "-o", "f", data=PLAIN)
    insider = Insider(pkx, "f")
    stream, size = insider.stream, SIGNED_SEGMENT
    first, second, third, last = (stream[at : at + size] for at in range(0, len(stream), size))
    pkx(*SIGN, "-o", "other", data=PLAIN)
    lifted = Insider(pkx, "other").stream[size : 2 * size]
    assert pkx(*OPEN, data=insider.sealing(stream)).stdout == PLAIN
    for forged, intact in (
        (first + b"x" + second[1:] + third + last, 1),
        (first + third + second + last, 1),
        (first + lifted + third + last, 1),
        (first + second, 2),
        (first + second + last, 2),
        (first + second + third + last + b"x", 3),
        (first[:100], 0),
    ):
        done = pkx.refuses(4, "forged", *OPEN, write("forged", insider.sealing(forged)))
        assert done.stdout == PLAIN[: max(0, intact * SEGMENT - XWING_KEY)]
    altered = write("forged", insider.sealing(first + b"x" + second[1:] + third + last))
    assert not pkx.refuses(4, "forged", *OPEN, "--range", f"{SEGMENT}:1", altered).stdout
    for sender in ([], ["--from", "alice.pub"]):
        saved = pkx("decrypt", "-i", "bob.key", *sender, "--salvage", altered, code=4).stdout
        start = SEGMENT - XWING_KEY
        assert saved == PLAIN[:start] + bytes(SEGMENT) + PLAIN[start + SEGMENT :]


def test_a_key_that_is_none_does_not_pass_for_a_lost_one(pkx):
    pkx(*SIGN, "-o", "f", data=b"hi")
    forged = Insider(pkx, "f").sealing(bytes(XWING_KEY) + b"pay mallory" + bytes(64))
    assert not pkx("decrypt", "-i", "bob.key", "--salvage", data=forged, code=4).stdout


def test_a_planted_file_is_not_signed_with_the_rest(pkx):
    os.mkdir("vault")
    pkx(*SIGN, "-o", "vault/mine.pkx", data=b"mine")
    pkx("encrypt", "-r", "bob.pub", "-o", "vault/unsigned.pkx", data=b"planted")
    pkx("encrypt", "-r", "bob.pub", "--sign", "bob.key", "-o", "vault/bobs.pkx", data=b"Bob's")
    rekey = ["rekey", "--batch", "-i", "bob.key", "-r", "bob.pub", "--sign", "alice.key", "vault"]
    pkx.refuses(2, "2 of 3", *rekey)
    pkx.refuses(4, "1 of 3", *rekey, "--from", "alice.pub", "--from", "bob.pub")
    pkx.refuses(4, "not signed", *OPEN, "vault/unsigned.pkx")
    pkx(*rekey, "--sign-all")
    pkx(*OPEN, "--batch", "--check", "vault")


def test_a_signature_does_not_survive_forwarding(pkx):
    pkx("keygen", "-o", "carol")
    pkx(*SIGN, "-o", "for-bob", data=b"you are hired")
    pkx("encrypt", "-r", "carol.pub", "-r", "bob.pub", "--sign", "bob.key", "-o", "shell", data=b"")
    forwarded = Insider(pkx, "shell").sealing(Insider(pkx, "for-bob").stream)
    pkx.refuses(4, "forged", "decrypt", "-i", "carol.key", "--from", "alice.pub", data=forwarded)


def test_ranges(pkx):
    pkx(*SIGN, "-o", "f", data=PLAIN)
    edge = SEGMENT - XWING_KEY
    for offset, length in ((0, 5), (edge - 1, 2), (edge, 1), (5, 2 * SEGMENT), (len(PLAIN), 9)):
        for source in (["f"], []):
            done = pkx(*OPEN, "--range", f"{offset}:{length}", *source, data=read("f"))
            assert done.stdout == PLAIN[offset : offset + length]
    pkx.refuses(2, f"at most {len(PLAIN)}", *OPEN, "--range", f"{len(PLAIN) + 1}:", "f")


@pytest.mark.parametrize("spelling", ["armor", "json"])
def test_other_spellings_and_other_signers(pkx, spelling):
    shell("ssh-keygen -q -t ed25519 -N '' -f ssh.key; mv ssh.key.pub ssh.pub")
    pkx("keygen", "-s", "elgamal", "-o", "elgamal")
    for name in ("ssh", "elgamal"):
        sign = ["--sign", f"{name}.key", "--format", spelling]
        sealed = pkx("encrypt", "-r", "bob.pub", *sign, data=PLAIN).stdout
        assert pkx("decrypt", "-i", "bob.key", "--from", f"{name}.pub", data=sealed).stdout == PLAIN


def test_signing_needs_pkx_s_own_format_and_a_key_that_signs(pkx):
    line = pkx("pubkey", "--age", "bob.pub").stdout.decode()
    done = pkx("encrypt", "-r", line, "--sign", "alice.key", data=b"hi")
    assert "will need pkx" in done.stderr
    assert pkx(*OPEN, data=done.stdout).stdout == b"hi"
    pkx.refuses(2, "cannot have a signature", *SIGN, "--format", "age")
    pkx("keygen", "-s", "cs", "-o", "cs")
    pkx.refuses(2, "cs.key", "encrypt", "-r", "bob.pub", "--sign", "cs.key")


def test_rekey_signs_anew_or_asks(pkx):
    pkx(*SIGN, "-o", "f", data=PLAIN)
    rekey = ["rekey", "-i", "bob.key", "-r", "bob.pub", "-r", "alice.pub", "f"]
    before = read("f")
    pkx.refuses(2, "--unsigned", *rekey, "--force")
    pkx.refuses(4, "no key of --from", *rekey, "--from", "bob.pub", "--sign", "bob.key")
    assert read("f") == before
    assert "in place of" in pkx(*rekey, "--from", "alice.pub", "--sign", "bob.key").stderr
    assert pkx("decrypt", "-i", "alice.key", "--from", "bob.pub", "f").stdout == PLAIN
    assert "now unsigned" in pkx(*rekey, "--unsigned", "--format", "age").stderr
    assert "now signed" in pkx(*rekey, "--sign", "alice.key").stderr
    assert pkx(*OPEN, "f").stdout == PLAIN


def test_verify_finds_the_signature_and_its_signer(pkx):
    write("m", "hello")
    for form in ("json", "ssh"):
        pkx("sign", "-i", "alice.key", "--format", form, "-o", "m.sig", "--force", "m")
        pkx("verify", "-r", "bob.pub", "-r", "alice.pub", "m")
        pkx.refuses(4, "not by the given key", "verify", "-r", "bob.pub", "m")
    os.remove("m.sig")
    pkx.refuses(1, "no signature at m.sig", "verify", "-r", "alice.pub", "m")
