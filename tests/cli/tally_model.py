"""A second implementation of the files of docs/tally.md, on ristretto255 with ed25519 signers."""

import ctypes
import json
import struct
from base64 import b64decode
from dataclasses import dataclass, field

import proof_model as proofs
from proof_model import Reader, list_bytes, require
from protocol_model import SCHEME, SODIUM, G, product, signature_of, u64
from support import Frame, blob, labelled_hash, read, write

TYPES = {32: "tally-list", 64: "tally-contribution", 65: "tally-transcript"}


def u32(number):
    return struct.pack("<I", number)


def public_key(name):
    return b64decode(json.loads(read(f"{name}.json"))["key"])


def fingerprint_of(scheme, key):
    return Frame("public-key", b"", scheme, key, b"").checksum()


def total_of(ciphertexts):
    return tuple(product(*((pair[half], 1) for pair in ciphertexts)) for half in (0, 1))


@dataclass
class Step:
    origin: str
    ciphertexts: list
    inputs: list = field(default_factory=list)
    proof: bytes = b""
    signer: bytes = b""
    signature: bytes = b""
    round: bytes = b""

    def taken(self):
        return [pair for step in self.inputs for pair in step.ciphertexts]

    def tree(self):
        return [*(step for each in self.inputs for step in each.tree()), self]

    def encode(self):
        parts = (list_bytes(self.ciphertexts), self.proof, b"ed25519" if self.signer else b"")
        parts += (self.signer, self.signature)
        return blob(self.round) + u32(len(self.ciphertexts)) + b"".join(map(blob, parts))

    @classmethod
    def decode(cls, reader, origin, inputs):
        round_name, count = reader.blob(), reader.u32()
        ciphertexts = proofs.ciphertexts_of(reader.blob(), count)
        proof, scheme, signer, signature = (reader.blob() for _ in range(4))
        require(scheme == (b"ed25519" if signer else b""), "an unknown signer")
        return cls(origin, ciphertexts, inputs, proof, signer, signature, round_name)


class Tally:
    """Makes, reads and verifies files under one key."""

    def __init__(self, key):
        self.key = key
        self.recipient = fingerprint_of(SCHEME, key)
        self.a = key[64:96]

    def context(self, signer, round_name=b""):
        prover = fingerprint_of(b"ed25519", signer) if signer else proofs.NOBODY
        return proofs.Context(labelled_hash("tally-round", self.recipient, round_name), prover)

    def digest(self, step):
        parts = (u64(len(step.ciphertexts)), list_bytes(step.ciphertexts), step.proof)
        taken = (list_bytes(each.ciphertexts) for each in step.inputs)
        return self.context(step.signer, step.round).hash(
            "tally-step", step.origin.encode(), *parts, *taken
        )

    def signed(self, step, name):
        step.signer = public_key(name)
        step.signature = signature_of(name, self.digest(step))
        return step

    def contribution(self, name, value, times=None):
        """With `times`, that ciphertext is multiplied in, though its k is not known."""
        k = proofs.random_scalar()
        own = (product((G, k)), product((G, value), (self.a, k)))
        ciphertexts = [total_of([own, times]) if times else own]
        proof = proofs.prove_knowledge(self.context(public_key(name)), ciphertexts, [k])
        return self.signed(Step("contribution", ciphertexts, [], proof), name)

    def mix(self, name, inputs, **cheats):
        step = Step("mix", [], inputs)
        context = self.context(public_key(name))
        step.ciphertexts, step.proof = proofs.shuffle(context, self.a, step.taken(), **cheats)
        return self.signed(step, name)

    def save(self, name, step):
        if step.origin == "contribution":
            code, body = 64, step.encode()
        elif step.origin == "unproved":
            code, body = 32, u32(len(step.ciphertexts)) + list_bytes(step.ciphertexts)
        else:
            steps = step.tree()
            code, body = 65, blob(self.key if any(s.origin == "mix" for s in steps) else b"")
            body += u32(len(steps))
            body += b"".join(
                blob(s.origin.encode()) + u32(len(s.inputs)) + s.encode() for s in steps
            )
        start = b"\x89pkx\r\n\x1a\n" + bytes([1, code])
        write(name, Frame(TYPES[code], start, SCHEME, self.recipient + body, b"").encode())

    def load(self, name):
        data = read(name)
        reader = Reader(Frame.decode("", data).body)
        require(reader.raw(32) == self.recipient, "another key")
        if data[9] == 32:
            count = reader.u32()
            return Step("unproved", proofs.ciphertexts_of(reader.rest(), count))
        if data[9] == 64:
            waiting = [Step.decode(reader, "contribution", [])]
        else:
            require(reader.blob() in (b"", self.key), "another key")
            waiting = []
            for _ in range(reader.u32()):
                origin, first = reader.blob().decode(), len(waiting) - reader.u32()
                require(first >= 0, "too few inputs")
                waiting[first:] = [Step.decode(reader, origin, waiting[first:])]
        reader.finish()
        require(len(waiting) == 1, "no single result")
        return waiting[0]

    def is_signed(self, step):
        fingerprint = self.context(step.signer).prover
        message = labelled_hash("signed", b"ed25519", fingerprint, self.digest(step))
        arguments = (step.signature, message, ctypes.c_ulonglong(len(message)), step.signer)
        return len(step.signature) == 64 and SODIUM.crypto_sign_verify_detached(*arguments) == 0

    def is_true(self, step):
        context, taken = self.context(step.signer, step.round), step.taken()
        if step.origin == "contribution":
            return not taken and proofs.verify_knowledge(context, step.ciphertexts, step.proof)
        if step.origin == "mix":
            return proofs.verify_shuffle(context, self.a, taken, step.ciphertexts, step.proof)
        return step.origin == "sum" and step.ciphertexts == [total_of(taken)]

    def first_fault(self, name):
        """The number of the first step that is unproved, false, of another round, a repeat or a
        subtotal in a mix, or else None."""
        steps, seen = self.load(name).tree(), set()
        mixes = [step for step in steps if step.origin == "mix" and len(step.ciphertexts) > 1]
        for number, step in enumerate(steps, 1):
            if (step.signer and not self.is_signed(step)) or not self.is_true(step):
                return number
            if not step.inputs and step.round != steps[0].round:
                return number
            is_subtotal = step.origin == "sum" and sum(not s.inputs for s in step.tree()) > 1
            if is_subtotal and any(s is step for mix in mixes for s in mix.tree()):
                return number
            for d, _ in [] if step.inputs else step.ciphertexts:
                if d in seen:
                    return number
                seen.add(d)
        return None
