"""ristretto255 from libsodium, and a second self-tallying voter on it, which can also cheat."""

import ctypes
import ctypes.util
import json
import secrets
import struct
from base64 import b64decode
from dataclasses import dataclass, replace
from pathlib import Path

from support import ROOT, Frame, blob, labelled_hash, read, write

SODIUM = ctypes.CDLL(ctypes.util.find_library("sodium"))
SCHEME = b"elgamal:ristretto255"
GROUPS = ["ristretto255", "t30-q32", "t30-q64", "t30-q128", "t6-q176", "t6-q1024"]
FROZEN = ROOT / "tests/data/format-1"
FROZEN_GROUPS = ["ristretto255", "t30-q32", "t30-q128", "t6-q176"]
ORDER = 2**252 + 27742317777372353535851937790883648493
ONE = bytes(32)
ROUNDS = ["registration", "preparation", "ballot"]


def sodium(function, size, *arguments):
    out = ctypes.create_string_buffer(size)
    getattr(SODIUM, function)(out, *arguments)
    return out.raw


def u64(number):
    return struct.pack("<Q", number)


def scalar(number):
    return (number % ORDER).to_bytes(32, "little")


def integer(data):
    return int.from_bytes(data, "little")


def product(*powers):
    """Of (base, exponent) pairs."""
    result = ONE
    for base, exponent in powers:
        factor = sodium("crypto_scalarmult_ristretto255", 32, scalar(exponent), base)
        result = sodium("crypto_core_ristretto255_add", 32, result, factor)
    return result


G = sodium("crypto_scalarmult_ristretto255_base", 32, scalar(1))


def first_draw(size, label, *parts):
    key = labelled_hash(label, *parts)
    return sodium("crypto_stream_chacha20", size, ctypes.c_ulonglong(size), bytes(8), key)


def secret_key(name):
    """Its fingerprint and its bytes."""
    fields = json.loads(read(f"{name}.key"))
    return bytes.fromhex(fields["fingerprint"]), b64decode(fields["key"])


def signature_of(name, digest):
    """By an ed25519 key."""
    fingerprint, seed = secret_key(name)
    expanded = ctypes.create_string_buffer(64)
    sodium("crypto_sign_seed_keypair", 32, expanded, seed[:32])
    message = labelled_hash("signed", b"ed25519", fingerprint, digest)
    arguments = (None, message, ctypes.c_ulonglong(len(message)), expanded)
    return sodium("crypto_sign_detached", 64, *arguments)


def key_exponent(name, use):
    return integer(first_draw(48, "elgamal-exponent", SCHEME, use.encode(), secret_key(name)[1]))


def split(elements):
    return [elements[at : at + 32] for at in range(0, len(elements), 32)]


def rewrite(type_name, data, change):
    """The same binary object with change(body) for a body, and a valid checksum."""
    frame = Frame.decode(type_name, data)
    return replace(frame, body=change(frame.body)).encode()


def random_shares(count):
    shares = [secrets.randbelow(ORDER) for _ in range(count - 1)]
    return [*shares, -sum(shares)]


@dataclass
class Post:
    round: str
    election: bytes
    voter: int
    basis: bytes
    elements: bytes
    proof: bytes = b""
    signature: bytes = b""

    @classmethod
    def load(cls, board, round_name, voter):
        body = Frame.decode("", read(f"{board}/{round_name}-{voter}.pkx")).body
        proof_at = 72 + integer(body[68:72]) + 4
        end = proof_at + integer(body[proof_at - 4 : proof_at])
        start = (body[:32], integer(body[32:36]), body[36:68])
        return cls(round_name, *start, body[72 : proof_at - 4], body[proof_at:end], body[end:])

    def hash(self, *more):
        parts = (self.election, u64(self.voter), self.basis, self.elements, *more)
        return labelled_hash("vote-post", f"vote-{self.round}".encode(), *parts)

    def challenge(self, commitments):
        return integer(labelled_hash("vote-challenge", self.hash(), *commitments)[:16])

    def signed_by(self, name):
        return replace(self, signature=signature_of(name, self.hash(self.proof)))

    def save(self, board, file_name=None):
        body = self.election + struct.pack("<I", self.voter) + self.basis
        body += blob(self.elements) + blob(self.proof) + self.signature
        start = b"\x89pkx\r\n\x1a\n" + bytes([1, 35 + ROUNDS.index(self.round)])
        frame = Frame(f"vote-{self.round}", start, SCHEME, body, b"")
        write(Path(board, file_name or f"{self.round}-{self.voter}.pkx"), frame.encode())


class Voter:
    """Makes signed posts with whatever secrets it is told to use."""

    def __init__(self, board, name, number, voters):
        self.board, self.name, self.number, self.voters = board, name, number, voters
        self.election = read(f"{board}/election.pkx")[-32:]

    def exponent_in(self, state_file):
        seed = b64decode(json.loads(read(state_file))["seed"])
        parts = (self.election, secret_key(self.name)[1], seed)
        return integer(first_draw(48, "vote-exponent", *parts))

    def posts(self, round_name):
        return [Post.load(self.board, round_name, i + 1) for i in range(self.voters)]

    def unproved(self, round_name, elements):
        earlier = [post for r in ROUNDS[: ROUNDS.index(round_name)] for post in self.posts(r)]
        basis = labelled_hash("vote-basis", *(post.hash(post.proof) for post in earlier))
        return Post(round_name, self.election, self.number, basis, b"".join(elements))

    def finish(self, post, challenges, responses):
        post.proof = b"".join(c.to_bytes(16, "little") for c in challenges)
        post.proof += b"".join(map(scalar, responses))
        return post.signed_by(self.name)

    def registration(self, a):
        post = self.unproved("registration", [product((G, a))])
        w = secrets.randbelow(ORDER)
        c = post.challenge([product((G, w))])
        return self.finish(post, [c], [w - c * a])

    def preparation(self, shares):
        keys = [post.elements for post in self.posts("registration")]
        post = self.unproved("preparation", map(product, zip(keys, shares, strict=True)))
        nonces = random_shares(self.voters)
        c = post.challenge(map(product, zip(keys, nonces, strict=True)))
        return self.finish(post, [c], [w - c * s for w, s in zip(nonces, shares, strict=True)][:-1])

    def ballot(self, a, vote, claimed):
        uniform = first_draw(64, "vote-generator", self.election)
        f = sodium("crypto_core_ristretto255_from_hash", 32, uniform)
        key = self.posts("registration")[self.number - 1].elements
        shares = [split(post.elements)[self.number - 1] for post in self.posts("preparation")]
        received = product(*((share, 1) for share in shares))
        ballot = product((received, pow(a, -1, ORDER)), (f, vote))
        post = self.unproved("ballot", [ballot])
        c = [0 if b == claimed else secrets.randbits(128) for b in (0, 1)]
        z = [secrets.randbelow(ORDER) for _ in c]
        commitments = []
        for b in (0, 1):
            commitments.append(product((G, z[b]), (key, c[b])))
            commitments.append(product((ballot, z[b]), (f, -b * z[b]), (received, c[b])))
        c[claimed] = post.challenge(commitments) ^ c[1 - claimed]
        z[claimed] -= c[claimed] * a
        return self.finish(post, c, z)
