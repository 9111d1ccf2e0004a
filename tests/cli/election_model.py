"""A second implementation of the election with trustees in docs/vote-protocol.md, on ristretto255.

`verify(folder)` counts a board of binary files, signed with ed25519 or xwing keys. `Cheat` makes
signed posts with whatever secrets it is told to use.
"""

import ctypes
import json
import math
import struct
from base64 import b64decode
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path

from proof_model import (
    Context,
    Reader,
    RejectedError,
    Statement,
    ciphertexts_of,
    elements_of,
    hashed_scalars,
    list_bytes,
    powers,
    random_scalar,
    require,
    shuffle,
    verify_shuffle,
)
from protocol_model import (
    ONE,
    ORDER,
    SCHEME,
    SODIUM,
    G,
    integer,
    product,
    scalar,
    secret_key,
    signature_of,
    sodium,
    u64,
)
from support import Frame, blob, labelled_hash, read, write

MAGIC = b"\x89pkx\r\n\x1a\n\x01"
KINDS = dict(
    enumerate(
        ["commitment", "dealing", "confirmation", "complaint"]
        + ["encrypted-ballot", "closing", "shuffle", "opening"],
        41,
    )
)
BALLOT = "encrypted-ballot"
UNPROVED_KINDS = ("dealing", "confirmation", "closing")


def u32(number):
    return struct.pack("<I", number)


def body_of(data, type_name):
    reader = Reader(data)
    start, scheme, body = reader.raw(10), reader.blob(), reader.blob()
    require(start[:9] == MAGIC and scheme == SCHEME, "stray")
    require(reader.rest() == Frame(type_name, start, scheme, body, b"").checksum(), "stray")
    return body


@dataclass
class Person:
    name: bytes
    scheme: bytes
    key: bytes

    def fingerprint(self):
        return Frame("public-key", b"", self.scheme, self.key, b"").checksum()

    def has_signed(self, digest, signature):
        message = labelled_hash("signed", self.scheme, self.fingerprint(), digest)
        arguments = (signature, message, ctypes.c_ulonglong(32), self.key[-32:])
        return len(signature) == 64 and SODIUM.crypto_sign_verify_detached(*arguments) == 0


@dataclass(frozen=True)
class Post:
    kind: str
    election: bytes
    author: int
    basis: bytes
    elements: bytes
    proof: bytes = b""
    signature: bytes = field(default=b"", compare=False)

    @classmethod
    def load(cls, path):
        data = read(path)
        require(len(data) > 9 and data[9] in KINDS, "stray")
        kind = KINDS[data[9]]
        body = Reader(body_of(data, f"vote-{kind}"))
        return cls(
            kind, body.raw(32), body.u32(), body.raw(32), body.blob(), body.blob(), body.rest()
        )

    def digest(self):
        parts = (self.election, u64(self.author), self.basis, self.elements, self.proof)
        return labelled_hash("vote-post", f"vote-{self.kind}".encode(), *parts)

    def signed_by(self, name):
        return replace(self, signature=signature_of(name, self.digest()))

    def save(self, path):
        (code,) = (code for code, kind in KINDS.items() if kind == self.kind)
        body = self.election + u32(self.author) + self.basis
        body += blob(self.elements) + blob(self.proof) + self.signature
        write(path, Frame(f"vote-{self.kind}", MAGIC + bytes([code]), SCHEME, body, b"").encode())


class Election:
    def __init__(self, folder):
        data = read(Path(folder, "election.pkx"))
        self.id = data[-32:]
        body = Reader(body_of(data, "vote-trustee-election"))
        _nonce, self.question = body.raw(32), body.blob()
        self.voters, self.trustees = (
            {n + 1: Person(body.blob(), body.blob(), body.blob()) for n in range(body.u32())}
            for _ in range(2)
        )
        self.threshold, self.quorum, self.mix = body.u32(), body.u32(), body.u32()
        self.max = integer(body.raw(8))
        self.options = [body.blob().decode() for _ in range(body.u32())]
        body.finish()
        require(len(self.trustees) // 2 < self.threshold <= len(self.trustees), "bad threshold")

    def weights(self):
        if self.options:
            return list(range(len(self.options)))
        below = [2**j for j in range(self.max.bit_length() - 1)]
        return [*below, self.max - sum(below)]

    def people(self, kind):
        return self.voters if kind == BALLOT else self.trustees

    def context(self, kind, author):
        return Context(self.id, self.people(kind)[author].fingerprint())

    def pad(self, dealer, holder, link):
        return hashed_scalars(1, "key-share-pad", self.id, u64(dealer), u64(holder), link)[0]


def product_of(elements):
    return product(*((each, 1) for each in elements))


def evaluate(coefficients, x):
    return product(*((each, x**k) for k, each in enumerate(coefficients)))


def equal(y, base, z):
    statement = Statement()
    g, y, base, z = map(statement.add, (G, y, base, z))
    statement.require([(y, [(g, 0)]), (z, [(base, 0)])])
    return statement


def possession(transport, constant):
    statement = Statement()
    g, transport, constant = map(statement.add, (G, transport, constant))
    statement.require([(transport, [(g, 0)]), (constant, [(g, 1)])])
    return statement


def in_range(key, bits, has_options):
    statement = Statement()
    g, a = statement.add(G), statement.add(key)

    def zero(d, e):
        return [(d, [(g, 0)]), (e, [(a, 0)])]

    for bit in bits:
        d, e, less = map(statement.add, (*bit, product((bit[1], 1), (G, -1))))
        statement.require_one_of([zero(d, e), zero(d, less)])
    if has_options:
        d, e = combined(bits)
        statement.require(zero(statement.add(d), statement.add(product((e, 1), (G, -1)))))
    return statement


def combined(ciphertexts, weights=None):
    weights = weights or [1] * len(ciphertexts)
    return tuple(product(*powers(half, weights)) for half in zip(*ciphertexts, strict=True))


def decryption(context, public_share, pile, parts):
    """The statement and its binding."""
    binding = context.hash("decryption", public_share, list_bytes(pile), b"".join(parts))
    hashes = (labelled_hash("decryption-weight", binding, u64(i)) for i in range(len(pile)))
    weights = [integer(each[:16]) for each in hashes]
    all_d, all_parts = (product(*powers(each, weights)) for each in ([d for d, _ in pile], parts))
    return equal(public_share, all_d, all_parts), binding


def logarithm(element, largest):
    candidate = ONE
    for value in range(largest + 1):
        if candidate == element:
            return value
        candidate = sodium("crypto_core_ristretto255_add", 32, candidate, G)
    raise RejectedError("out of range")


class Board:
    """`left_out` names the files that do not count. What stops the count is a RejectedError."""

    def __init__(self, folder):
        self.election = Election(folder)
        self.names, self.left_out = {}, set()
        for path in sorted(Path(folder).iterdir()):
            if path.name == "election.pkx" or path.name.startswith("."):
                continue
            try:
                require(path.is_file(), "stray")
                post = Post.load(path)
                author = self.election.people(post.kind).get(post.author)
                require(post.election == self.election.id and author, "foreign")
                require(author.has_signed(post.digest(), post.signature), "forged")
                require(not (post.proof and post.kind in UNPROVED_KINDS), "padded")
                self.names.setdefault(post, path.name)
            except RejectedError:
                self.left_out.add(path.name)

    def posts(self, kind):
        return [post for post in self.names if post.kind == kind]

    def valid(self, posts, check):
        """What check(post) gives, for each post that it does not reject."""
        results = {}
        for post in posts:
            try:
                results[post] = check(post)
            except RejectedError:
                self.left_out.add(self.names[post])
        return results

    def context(self, post):
        return self.election.context(post.kind, post.author)

    def adopt(self, commitments):
        self.commitments = {}
        for post in commitments:
            transport, *coefficients = listed = elements_of(
                post.elements, self.election.threshold + 1
            )
            binding = self.context(post).hash("key-commitment", post.elements)
            is_proved = possession(transport, coefficients[0]).verify(binding, post.proof)
            require(is_proved and ONE not in listed, f"trustee {post.author} cheats")
            self.commitments[post.author] = transport, coefficients
        digests = b"".join(post.digest() for post in commitments)
        self.key_id = labelled_hash("vote-key", self.election.id, digests)
        columns = zip(*(each for _, each in self.commitments.values()), strict=True)
        self.joint = [product_of(column) for column in columns]

    def find_key(self):
        signers = defaultdict(set)
        for post in self.posts("confirmation"):
            if post.basis == labelled_hash("vote-key", self.election.id, post.elements):
                signers[post.elements].add(post.author)
        keys = [key for key, authors in signers.items() if authors == self.election.trustees.keys()]
        commitments = sorted(self.posts("commitment"), key=lambda post: post.author)
        if not keys:
            for author, count in Counter(post.author for post in commitments).items():
                require(count == 1, f"trustee {author} cheats")
            self.adopt(commitments)
            for complaint in self.posts("complaint"):
                self.judge(complaint)
        require(len(keys) == 1, "there is no key")
        chosen = [
            post for post in commitments if keys[0][32 * post.author - 32 :][:32] == post.digest()
        ]
        require(len(chosen) == len(self.election.trustees), "a commitment is gone")
        self.adopt(chosen)
        others = set(commitments + self.posts("complaint")) - set(chosen)
        self.left_out |= {self.names[post] for post in others}

    def judge(self, complaint):
        holder, dealer = complaint.author, integer(complaint.elements[:4])
        for dealing in self.posts("dealing"):
            if (dealing.digest(), dealing.author, dealing.basis) != (
                complaint.basis,
                dealer,
                self.key_id,
            ):
                continue
            (link,) = elements_of(complaint.elements[4:], 1)
            transport, coefficients = self.commitments[dealer]
            statement = equal(self.commitments[holder][0], transport, link)
            is_proved = statement.verify(self.context(complaint).hash("key-link"), complaint.proof)
            sealed = Reader(dealing.elements).scalars(len(self.commitments))[holder - 1]
            share = sealed - self.election.pad(dealer, holder, link)
            is_bad = product((G, share)) != evaluate(coefficients, holder)
            raise RejectedError(f"trustee {dealer if is_proved and is_bad else holder} cheats")

    def bits_of(self, ballot):
        require(ballot.basis == self.key_id, "another key")
        bits = ciphertexts_of(ballot.elements, len(self.election.weights()))
        statement = in_range(self.joint[0], bits, self.election.options)
        require(statement.verify(self.context(ballot).hash("range"), ballot.proof), "false proof")
        return bits

    def listed_by(self, closing):
        data = closing.elements
        listed = [
            (integer(data[at : at + 4]), data[at + 4 : at + 36]) for at in range(0, len(data), 36)
        ]
        voters = [voter for voter, _ in listed]
        require(len(data) % 36 == 0 and voters == sorted(set(voters)), "out of order")
        require(
            closing.basis == self.key_id and set(voters) <= self.election.voters.keys(), "foreign"
        )
        require(len(listed) >= self.election.quorum, "below the quorum")
        return tuple(listed)

    def first_pile(self, ballots):
        if self.election.mix:
            return [combined(bits, self.election.weights()) for bits in ballots]
        totals = [combined(column) for column in zip(*ballots, strict=True)]
        return totals if self.election.options else [combined(totals, self.election.weights())]

    def open(self, pile_id, pile, mixers, seen):
        """The messages of any ready pile from here on that enough trustees have opened."""
        seen.add(pile_id)
        is_ready = len(mixers) == self.election.mix * self.election.threshold

        def shuffled(post):
            require(not is_ready and post.author not in mixers, "needless")
            outputs = ciphertexts_of(post.elements, len(pile))
            is_true = verify_shuffle(self.context(post), self.joint[0], pile, outputs, post.proof)
            require(is_true, "false shuffle")
            return outputs

        def parts_of(post):
            require(is_ready, "early")
            parts = elements_of(post.elements, len(pile))
            public_share = evaluate(self.joint, post.author)
            statement, binding = decryption(self.context(post), public_share, pile, parts)
            require(statement.verify(binding, post.proof), "false decryption")
            return parts

        shuffles, openings = (
            self.valid([post for post in self.posts(kind) if post.basis == pile_id], check)
            for kind, check in (("shuffle", shuffled), ("opening", parts_of))
        )
        later = [
            self.open(post.digest(), outputs, [*mixers, post.author], seen)
            for post, outputs in shuffles.items()
        ]
        parts = {post.author: each for post, each in openings.items()}
        if len(parts) < self.election.threshold:
            return next(filter(None, later), None)
        weights = {j: math.prod(k * pow(k - j, -1, ORDER) for k in parts if k != j) for j in parts}
        return [
            product((e, 1), *((parts[j][i], -weights[j]) for j in parts))
            for i, (_, e) in enumerate(pile)
        ]

    def count(self):
        self.find_key()
        ballots = self.valid(self.posts(BALLOT), self.bits_of)
        bits = {(post.author, post.digest()): each for post, each in ballots.items()}
        signers = defaultdict(set)
        closings = self.valid(self.posts("closing"), self.listed_by)
        for post, listed in closings.items():
            signers[listed].add(post.author)
        opened, is_whole = [], True
        for listed in (each for each in signers if len(signers[each]) >= self.election.threshold):
            if not set(listed) <= bits.keys():
                is_whole = False
                continue
            elements = b"".join(u32(voter) + digest for voter, digest in listed)
            pile_id, seen = labelled_hash("vote-ballots", self.key_id, elements), set()
            messages = self.open(
                pile_id, self.first_pile([bits[each] for each in listed]), [], seen
            )
            opened += [(listed, messages, seen)] if messages else []
        require(opened or is_whole, "a closed ballot is gone or invalid")
        require(opened, "not opened")
        require(len(opened) == 1, "opened twice")
        listed, messages, seen = opened[0]
        unused = [post for post in ballots if (post.author, post.digest()) not in listed]
        unused += [p for p in self.posts("shuffle") + self.posts("opening") if p.basis not in seen]
        present = {(post.author, post.digest()) for post in self.posts(BALLOT)}
        unused += [post for post, each in closings.items() if not set(each) <= present]
        self.left_out |= {self.names[post] for post in unused}
        return self.result(len(listed), messages)

    def result(self, cast, messages):
        options = self.election.options
        values = [logarithm(each, cast * max(self.election.max, len(options))) for each in messages]
        result = {"cast": cast}
        if self.election.mix:
            result["values"] = [options[each] if options else each for each in sorted(values)]
            values = [values.count(i) for i in range(len(options))] or values
        if options:
            return result | {"options": dict(zip(options, values, strict=True))}
        return result | {"sum": sum(values)}


def verify(folder):
    """The result, and the names of the files that are left out."""
    board = Board(folder)
    return board.count(), board.left_out


class Cheat:
    """One person, with an ed25519 key in NAME.key, whose number is the same in both roles."""

    def __init__(self, folder, name, number):
        self.board, self.name, self.number = Board(folder), name, number
        self.election = self.board.election
        self.board.adopt(sorted(self.board.posts("commitment"), key=lambda post: post.author))

    def post(self, kind, basis, elements, proof=b""):
        return Post(kind, self.election.id, self.number, basis, elements, proof).signed_by(
            self.name
        )

    def context(self, kind):
        return self.election.context(kind, self.number)

    def transport(self):
        state = json.loads(read(f"{self.name}.{self.election.id.hex()[:16]}.state"))
        parts = (self.election.id, secret_key(self.name)[1], b64decode(state["seed"]))
        return hashed_scalars(1, "vote-trustee", *parts)[0]

    def link(self, other):
        return product((self.board.commitments[other][0], self.transport()))

    def share(self):
        return sum(
            Reader(post.elements).scalars(len(self.election.trustees))[self.number - 1]
            - self.election.pad(post.author, self.number, self.link(post.author))
            for post in self.board.posts("dealing")
        )

    def commitment(self, terms):
        secrets = [random_scalar() for _ in range(terms + 1)]
        listed = [product((G, each)) for each in secrets]
        binding = self.context("commitment").hash("key-commitment", b"".join(listed))
        proof = possession(*listed[:2]).prove(binding, [(secrets[:2], 0)])
        return self.post("commitment", bytes(32), b"".join(listed), proof)

    def with_bad_share(self, dealing, holder):
        shares = Reader(dealing.elements).scalars(len(self.election.trustees))
        shares[holder - 1] += 1
        return self.post("dealing", dealing.basis, b"".join(map(scalar, shares)))

    def complaint(self, dealing, link=None):
        link = link or self.link(dealing.author)
        own, other = (self.board.commitments[each][0] for each in (self.number, dealing.author))
        binding = self.context("complaint").hash("key-link")
        proof = equal(own, other, link).prove(binding, [([self.transport()], 0)])
        return self.post("complaint", dealing.digest(), u32(dealing.author) + link, proof)

    def ballot(self, *values):
        """With these in the place of bits."""
        key, ks = self.board.joint[0], [random_scalar() for _ in values]
        bits = [
            (product((G, k)), product((G, m), (key, k))) for m, k in zip(values, ks, strict=True)
        ]
        witnesses = [([k], int(m != 0)) for m, k in zip(values, ks, strict=True)]
        witnesses += [([sum(ks)], 0)] if self.election.options else []
        statement = in_range(key, bits, self.election.options)
        proof = statement.prove(self.context(BALLOT).hash("range"), witnesses)
        return self.post(BALLOT, self.board.key_id, list_bytes(bits), proof)

    def ballots(self, voters):
        return sorted(
            (post for post in self.board.posts(BALLOT) if post.author in voters),
            key=lambda post: post.author,
        )

    def closing(self, voters):
        elements = b"".join(u32(post.author) + post.digest() for post in self.ballots(voters))
        return self.post("closing", self.board.key_id, elements)

    def first_pile(self, voters):
        """Its ID and its ciphertexts."""
        pile_id = labelled_hash("vote-ballots", self.board.key_id, self.closing(voters).elements)
        return pile_id, self.board.first_pile(list(map(self.board.bits_of, self.ballots(voters))))

    def shuffle(self, pile_id, pile, **how):
        outputs, proof = shuffle(self.context("shuffle"), self.board.joint[0], pile, **how)
        return self.post("shuffle", pile_id, list_bytes(outputs), proof)

    def opening(self, pile_id, pile, shifts=None):
        """Each part is multiplied by g to its shift."""
        share = self.share()
        shifted = zip(pile, shifts or [0] * len(pile), strict=True)
        parts = [product((d, share), (G, shift)) for (d, _), shift in shifted]
        statement, binding = decryption(self.context("opening"), product((G, share)), pile, parts)
        proof = statement.prove(binding, [([share], 0)])
        return self.post("opening", pile_id, b"".join(parts), proof)
