"""This build against the one that the command in PKX_OTHER runs. scripts/test-cpus sets that."""

import os
import shlex
import subprocess

import pytest
from support import ROOT, noise, read, write

SCHEMES = [
    *(
        "xwing",
        "cs",
        "short-cs:ffdhe2048",
        "linear-cs",
        "fast-linear-cs:ffdhe2048",
        "smes:7",
        "cs-smes:9",
    ),
    *("hashed-elgamal:2048x8", "elgamal", "elgamal:t30-q128", "elgamal:t30-q32", "elgamal:t6-q176"),
]


def other(*arguments, data=b""):
    command = [*shlex.split(os.environ["PKX_OTHER"]), *map(str, arguments), "--allow-weak"]
    done = subprocess.run(command, input=data, capture_output=True, timeout=600)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout


@pytest.mark.parametrize("scheme", SCHEMES)
def test_each_opens_the_others_files(pkx, scheme):
    message = noise(700_001)
    pkx("keygen", "-s", scheme, "-o", "k", "--allow-weak")
    assert other("pubkey", "k.key") == read("k.pub")
    ours = pkx("encrypt", "-r", "k.pub", "--allow-weak", "-a", data=message).stdout
    assert other("decrypt", "-i", "k.key", data=ours) == message
    theirs = other("encrypt", "-r", "k.pub", data=message)
    assert pkx("decrypt", "-i", "k.key", data=theirs).stdout == message


@pytest.mark.parametrize("scheme", ["ed25519", "elgamal:t30-q64"])
def test_each_verifies_the_others_signatures(pkx, scheme):
    other("keygen", "-s", scheme, "-o", "k")
    verify = ["verify", "-r", "k.pub", "--signature", "sig"]
    write("sig", other("sign", "-i", "k.key", data=b"hi"))
    pkx(*verify, data=b"hi")
    write("sig", pkx("sign", "-i", "k.key", "--allow-weak", data=b"hi").stdout)
    other(*verify, data=b"hi")


def test_a_passphrase():
    frozen = ROOT / "tests/data/format-1/files"
    opened = other("decrypt", "--passphrase-file", frozen / "phrase.txt", frozen / "passphrase.pkx")
    assert opened == read(frozen / "message.txt")
