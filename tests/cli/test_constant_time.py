"""Valgrind finds no branch or address that depends on a secret, in the optimised build.

By default each family runs at one size; with PKX_LONG set, every listed scheme does.
"""

import os
import subprocess

import pytest
from support import BINARY, ROOT, Pkx

CHECK = BINARY.parent / "tests/check_constant_time"
QUICK = [
    *("xwing", "cs", "short-cs", "linear-cs", "fast-short-cs:ffdhe2048", "hashed-elgamal:2048x8"),
    *("smes:7", "cs-smes:9", "elgamal", "elgamal:t30-q32", "elgamal:t30-q128", "elgamal:t6-q176"),
    *("calc", "ed25519"),
]
LISTED = [scheme["name"] for scheme in Pkx().json("schemes", "--json")["schemes"]]
OBJECTION = 99

pytestmark = pytest.mark.skipif(
    "PKX_SANITIZED" in os.environ, reason="Valgrind needs a plain build"
)


def under_valgrind(*arguments, data=b""):
    suppressions = [f"--suppressions={path}" for path in ROOT.glob("tests/constant_time/*.supp")]
    options = ["--quiet", f"--error-exitcode={OBJECTION}", *suppressions]
    return subprocess.run(["valgrind", *options, *arguments], input=data, capture_output=True)


def backends():
    runs = Pkx()("schemes", "--backend", "avx2", code={0, 2}).returncode == 0
    return ["portable", "avx2"] if runs else ["portable"]


def test_a_planted_leak_is_caught():
    assert under_valgrind(CHECK, "planted-leak").returncode == OBJECTION


def test_every_modular_kernel():
    for backend in backends():
        done = under_valgrind(CHECK, "modexp", backend)
        assert done.returncode == 0, done.stderr.decode()


@pytest.mark.parametrize("scheme", LISTED if "PKX_LONG" in os.environ else QUICK)
def test_scheme(scheme):
    key = subprocess.run([CHECK, "keygen", scheme], capture_output=True, check=True).stdout
    for backend in backends():
        done = under_valgrind(CHECK, scheme, backend, data=key)
        assert done.returncode == 0, done.stderr.decode()
