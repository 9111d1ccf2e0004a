"""A second implementation of docs/proofs.md on ristretto255, whose provers can also cheat.

An element is its 32 bytes, and a ciphertext a pair of them. Each equation is checked by itself.
"""

import ctypes
import functools
import io
import math
import operator
import secrets
from dataclasses import dataclass

from protocol_model import (
    ONE,
    ORDER,
    SCHEME,
    SODIUM,
    G,
    first_draw,
    integer,
    product,
    scalar,
    sodium,
    split,
    u64,
)
from support import blob, labelled_hash

NOBODY = bytes(32)


class RejectedError(Exception):
    pass


def require(holds, reason):
    if not holds:
        raise RejectedError(reason)


class Reader:
    def __init__(self, data):
        self.stream = io.BytesIO(data)

    def raw(self, size):
        data = self.stream.read(size)
        require(len(data) == size, "cut short")
        return data

    def u32(self):
        return integer(self.raw(4))

    def blob(self):
        return self.raw(self.u32())

    def rest(self):
        return self.stream.read()

    def scalars(self, count):
        values = [integer(self.raw(32)) for _ in range(count)]
        require(all(value < ORDER for value in values), "a scalar is not reduced")
        return values

    def finish(self):
        require(not self.rest(), "trailing bytes")


def elements_of(data, count):
    require(len(data) == 32 * count, "a list has the wrong length")
    for element in split(data):
        is_valid = SODIUM.crypto_core_ristretto255_is_valid_point(ctypes.c_char_p(element))
        require(element[31] < 128 and is_valid, "not an element")
    return split(data)


def ciphertexts_of(data, count):
    elements = elements_of(data, 2 * count)
    return list(zip(elements[::2], elements[1::2], strict=True))


def list_bytes(ciphertexts):
    return b"".join(d + e for d, e in ciphertexts)


def random_scalar():
    return secrets.randbelow(ORDER)


def hashed_scalars(count, label, *parts):
    data = first_draw(48 * count, label, *parts)
    return [integer(data[at : at + 48]) % ORDER for at in range(0, len(data), 48)]


def hashed_element(label, *parts):
    return sodium("crypto_core_ristretto255_from_hash", 32, first_draw(64, label, *parts))


def powers(bases, exponents):
    return zip(bases, exponents, strict=True)


def exclusive_or(values):
    return functools.reduce(operator.xor, values, 0)


@dataclass(frozen=True)
class Context:
    scope: bytes
    prover: bytes = NOBODY
    scheme: bytes = SCHEME

    def __iter__(self):
        return iter((self.scheme, self.scope, self.prover))

    def hash(self, label, *parts):
        return labelled_hash(label, *self, *parts)


class Statement:
    """An equation is (value, [(base, secret's index), ...]), a relation a list of those, and a
    clause a list of relations. A witness is (secrets, the index of the true relation)."""

    def __init__(self):
        self.elements, self.clauses = [], []

    def add(self, element):
        self.elements.append(element)
        return len(self.elements) - 1

    def require(self, relation):
        self.clauses.append([relation])

    def require_one_of(self, clause):
        self.clauses.append(clause)

    def challenge(self, binding, commitments):
        shape = [len(self.clauses)]
        for clause in self.clauses:
            shape.append(len(clause))
            for relation in clause:
                shape.append(len(relation))
                for value, terms in relation:
                    shape += [value, len(terms), *(number for term in terms for number in term)]
        parts = (binding, u64(len(self.elements)), *self.elements, *map(u64, shape))
        statement = labelled_hash("proof-statement", *parts)
        return integer(labelled_hash("proof-challenge", statement, commitments)[:16])

    def commitments(self, challenges, responses):
        at = self.elements
        return b"".join(
            product((at[value], c), *((at[base], z[secret]) for base, secret in terms))
            for clause, cs, zs in zip(self.clauses, challenges, responses, strict=True)
            for relation, c, z in zip(clause, cs, zs, strict=True)
            for value, terms in relation
        )

    def responses(self, draw):
        def count(relation):
            return 1 + max(secret for _, terms in relation for _, secret in terms)

        return [[draw(count(relation)) for relation in clause] for clause in self.clauses]

    def prove(self, binding, witnesses):
        challenges = [
            [0 if i == branch else secrets.randbits(128) for i in range(len(clause))]
            for clause, (_, branch) in zip(self.clauses, witnesses, strict=True)
        ]
        responses = self.responses(lambda count: [random_scalar() for _ in range(count)])
        commitments = self.commitments(challenges, responses)
        c = self.challenge(binding, commitments)
        for cs, zs, (xs, branch) in zip(challenges, responses, witnesses, strict=True):
            cs[branch] = c ^ exclusive_or(cs)
            zs[branch] = [w - cs[branch] * x for w, x in zip(zs[branch], xs, strict=True)]
        proof = blob(commitments)
        proof += b"".join(each.to_bytes(16, "little") for cs in challenges for each in cs[:-1])
        return proof + b"".join(scalar(each) for zs in responses for z in zs for each in z)

    def verify(self, binding, proof):
        reader = Reader(proof)
        commitments = reader.blob()
        c = self.challenge(binding, commitments)
        sent = [[integer(reader.raw(16)) for _ in clause[1:]] for clause in self.clauses]
        responses = self.responses(reader.scalars)
        reader.finish()
        challenges = [[*cs, c ^ exclusive_or(cs)] for cs in sent]
        return self.commitments(challenges, responses) == commitments


def knowledge_challenge(context, ciphertexts, commitment):
    statement = context.hash("knowledge-statement", u64(len(ciphertexts)), list_bytes(ciphertexts))
    return hashed_scalars(1, "knowledge-challenge", statement, commitment)[0]


def prove_knowledge(context, ciphertexts, ks):
    w = random_scalar()
    commitment = product((G, w))
    c = knowledge_challenge(context, ciphertexts, commitment)
    return scalar(w - sum(pow(c, i, ORDER) * k for i, k in enumerate(ks, 1))) + commitment


def verify_knowledge(context, ciphertexts, proof):
    reader = Reader(proof)
    (z,), commitment = reader.scalars(1), reader.rest()
    c = knowledge_challenge(context, ciphertexts, commitment)
    terms = ((d, pow(c, i, ORDER)) for i, (d, _) in enumerate(ciphertexts, 1))
    return product((G, z), *terms) == commitment


def mix_generators(context, count):
    return [hashed_element("mix-generator", *context, u64(i)) for i in range(count + 1)]


def mix_statement(context, key, inputs, outputs, commitment):
    parts = (u64(len(inputs)), key, list_bytes(inputs), list_bytes(outputs), b"".join(commitment))
    return context.hash("mix-statement", *parts)


def mix_challenge(statement, chain, commitments):
    return hashed_scalars(1, "mix-challenge", statement, b"".join(chain), b"".join(commitments))[0]


def right_sides(key, generators, outputs, chain, x, q, v):
    h, *hs = generators
    return [
        product((G, x[0])),
        product((G, x[1])),
        product((G, x[2]), *powers(hs, v)),
        product((G, -x[3]), *powers([d for d, _ in outputs], v)),
        product((key, -x[3]), *powers([e for _, e in outputs], v)),
        *(product((G, q[i]), (before, v[i])) for i, before in enumerate([h, *chain[:-1]])),
    ]


def shuffle(
    context, key, inputs, *, matrix=None, blend=None, committed=None, alter=None, bend=False
):
    """The outputs and the proof. Row i of a matrix is {j: entry}, and an honest one is {p(i): 1}.

    To cheat, give another `matrix` to turn u into v, a `blend` to turn the inputs into the outputs,
    or a matrix to be `committed` to; alter(outputs) before the proof; or `bend` the chain to the
    end that it should have.
    """
    count = len(inputs)
    matrix = matrix or [{j: 1} for j in secrets.SystemRandom().sample(range(count), count)]
    rho, r, q = ([random_scalar() for _ in inputs] for _ in range(3))
    outputs = [
        tuple(
            product((base, k), *((inputs[j][half], entry) for j, entry in row.items()))
            for half, base in enumerate((G, key))
        )
        for row, k in zip(blend or matrix, rho, strict=True)
    ]
    outputs = alter(outputs) if alter else outputs
    generators = h, *hs = mix_generators(context, count)
    commitment = [
        product(
            (G, r[j]), *((hs[i], row[j]) for i, row in enumerate(committed or matrix) if j in row)
        )
        for j in range(count)
    ]
    statement = mix_statement(context, key, inputs, outputs, commitment)
    u = hashed_scalars(count, "mix-weights", statement)
    v = [sum(u[j] * entry for j, entry in row.items()) for row in matrix]
    chain, of_g = [], 0
    for i in range(count):
        chain.append(product((G, q[i]), (chain[-1] if chain else h, v[i])))
        of_g = (q[i] + v[i] * of_g) % ORDER
    if bend:
        chain[-1] = product((G, of_g), (h, math.prod(u)))
    x = [sum(r), of_g, sum(map(operator.mul, r, u)), sum(map(operator.mul, rho, v))]
    nonces = [[random_scalar() for _ in part] for part in (x, q, v)]
    commitments = right_sides(key, generators, outputs, chain, *nonces)
    c = mix_challenge(statement, chain, commitments)
    proof = b"".join(blob(b"".join(part)) for part in (commitment, chain, commitments))
    for ws, xs in zip(nonces, (x, q, v), strict=True):
        proof += b"".join(scalar(w - c * secret) for w, secret in zip(ws, xs, strict=True))
    return outputs, proof


def false_equations(context, key, inputs, outputs, proof):
    """Their numbers, from 1."""
    count = len(inputs)
    reader = Reader(proof)
    commitment, chain, commitments = (elements_of(reader.blob(), count + n) for n in (0, 0, 5))
    responses = [reader.scalars(n) for n in (4, count, count)]
    reader.finish()
    generators = h, *hs = mix_generators(context, count)
    statement = mix_statement(context, key, inputs, outputs, commitment)
    u = hashed_scalars(count, "mix-weights", statement)
    c = mix_challenge(statement, chain, commitments)
    left = [
        product(*((each, 1) for each in commitment), *((each, -1) for each in hs)),
        product((chain[-1], 1), (h, -math.prod(u))),
        product(*powers(commitment, u)),
        product(*powers([d for d, _ in inputs], u)),
        product(*powers([e for _, e in inputs], u)),
        *chain,
    ]
    right = right_sides(key, generators, outputs, chain, *responses)
    sides = enumerate(zip(commitments, left, right, strict=True), 1)
    return [number for number, (t, y, f) in sides if product((t, -1), (f, 1), (y, c)) != ONE]


def verify_shuffle(context, key, inputs, outputs, proof):
    return len(inputs) == len(outputs) and not false_equations(context, key, inputs, outputs, proof)
