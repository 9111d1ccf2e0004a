"""Hashed ElGamal and the finite-field Cramer-Shoup schemes, through the real binary."""

import pytest
from support import noise


def test_a_size_that_is_not_listed_works_on_every_back_end(pkx):
    pkx("keygen", "-s", "hashed-elgamal:2050x5", "-o", "odd")
    message = noise(1000)
    sealed = pkx("encrypt", "-r", "odd.pub", data=message).stdout
    for settings in ([], ["--backend", "portable", "--threads", "5"]):
        assert pkx("decrypt", "-i", "odd.key", *settings, data=sealed).stdout == message


@pytest.mark.parametrize(
    ("scheme", "words"),
    [
        ("hashed-elgamal:2048x9", "use hashed-elgamal:2048x8"),
        ("hashed-elgamal:1024x1", "from 2048 to 15360"),
        ("fast-short-cs:ristretto255", "unsafe on ristretto255"),
        ("cs:ffdhe1024", "unknown scheme"),
    ],
)
def test_unsafe_parameters_are_refused_even_when_weak_ones_are_allowed(pkx, scheme, words):
    pkx.refuses(2, words, "keygen", "-s", scheme, "-o", "key", "--allow-weak")
