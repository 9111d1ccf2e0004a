"""pkx calc, as its users meet it: encrypting and decrypting tables."""

import json
import os
import resource
import shutil
import subprocess
import sys
from fractions import Fraction
from pathlib import Path
from statistics import pvariance

import pytest
from calc_support import DECRYPT, ENCRYPT, FROZEN, RUN, SCHEMES, exact
from support import BINARY, MIB, ROOT, read, write


@pytest.fixture
def staff(pkx):
    """The owner's keys, and the example table as staff.pkxt."""
    pkx("keygen", "-s", "calc", "-o", "owner")
    return pkx(*ENCRYPT, "-o", "staff.pkxt", ROOT / "examples/staff.csv")


def test_refusals(pkx, staff, keys):
    pkx("keygen", "-s", "calc", "-o", "other")
    pkx("keygen", "-s", "calc:same-r-1024", "--allow-weak", "-o", "weak")
    pkx.refuses(2, "cannot be used to encrypt", "encrypt", "-r", "owner.pub")
    pkx.refuses(2, "cannot be used to calc", "calc", "encrypt", "-r", "alice.pub")
    pkx.refuses(2, "weak", "calc", "encrypt", "-r", "weak.pub")
    for command, *asked in (["run", "count()"], ["decrypt"]):
        for key, code, words in (("alice", 2, "to calc"), ("other", 3, "not encrypted to this")):
            pkx.refuses(code, words, "calc", command, "-i", f"{key}.key", "staff.pkxt", *asked)
    pkx.refuses(4, "row 3, column 'x'", *ENCRYPT, "-o", "out", data=b"x\n1\nten\n3\n")
    assert not Path("out").exists()


def test_names_cannot_drive_a_terminal(pkx, staff):
    done = pkx(*ENCRYPT, "-o", "t.pkxt", data=b"\x1b[2Jx,\x1b[2Jy\n1,word\n")
    shown = done.stderr + pkx(*RUN, "t.pkxt", 'sum("[2Jx")', code=2).stderr
    shown += pkx("inspect", "t.pkxt").stdout.decode()
    shown += pkx(*RUN, "t.pkxt", 'sum("\x1b[2Jx")').stdout.decode()
    assert shown.count("\\x1b[2J") == 5
    assert "\x1b" not in shown


def peak_memory(*arguments, data=None):
    """In bytes, of the largest among a command and its children, started from a small parent."""
    script = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", script, BINARY, *arguments]
    done = subprocess.run(command, input=data, capture_output=True, check=True)
    return int(done.stdout.split()[-1]) * 1024


def test_a_long_stream_is_encrypted_and_queried_in_little_memory(pkx, staff, monkeypatch):
    values, repeats = range(-500, 500), 4000
    text = b"x\n" + "".join(f"{value:5}\n" for value in values).encode() * repeats
    assert len(text) > 20 * MIB  # more than is kept in memory
    os.mkdir("spool")
    monkeypatch.setenv("TMPDIR", "spool")
    peaks = [peak_memory(*ENCRYPT, "--threads", "2", "-o", "t.pkxt", data=text)]
    peaks.append(peak_memory(*RUN, "--json", "-o", "out", "t.pkxt", "variance(x)", "count()"))
    results = [Fraction(each["exact"]) for each in json.loads(read("out"))["results"]]
    assert results == [pvariance(map(Fraction, values)), len(values) * repeats]
    assert os.listdir("spool") == []
    assert "PKX_SANITIZED" in os.environ or max(peaks) < 72 * MIB


@pytest.mark.parametrize("folder", [".", "absent"])
def test_a_long_stream_without_room_says_how_to_give_it_some(pkx, staff, monkeypatch, folder):
    def cap_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (MIB, MIB))

    monkeypatch.setenv("TMPDIR", folder)
    text = b"n,t\n" + (b"1," + b"word" * 256 + b"\n") * 20_000
    pkx.refuses(1, "set TMPDIR", *ENCRYPT, "-o", "t.pkxt", data=text, preexec_fn=cap_files)
    assert not Path("t.pkxt").exists()


@pytest.mark.parametrize("folder", ["scratch", "absent"])
@pytest.mark.parametrize("limit", [resource.RLIM_INFINITY, MIB])
def test_a_large_file_needs_no_room_for_scratch(pkx, staff, monkeypatch, folder, limit):
    text = "n,t\n" + "".join(f"{i % 89},{'word' * 50}{i}\n" for i in range(24_000))
    write("large.csv", text)
    os.mkdir("scratch")
    monkeypatch.setenv("TMPDIR", folder)
    table = subprocess.run(
        [BINARY, *ENCRYPT, "large.csv"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
        capture_output=True,
        check=True,
    ).stdout
    assert pkx("calc", "decrypt", "-i", "owner.key", write("t.pkxt", table)).stdout == text.encode()
    assert os.listdir("scratch") == []


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("cat /dev/zero", "16 MiB"),
        ("tr '\\0' ' ' < /dev/zero", "16 MiB"),
        ("yes ''", "blank rows"),
        ("echo x,y; echo 1,2; yes 1,2 | head -300; yes 1,2,3", "has 3 cells"),
    ],
)
def test_an_endless_stream_is_refused_at_its_first_fault(pkx, staff, source, words):
    def cap_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (8 * MIB,) * 2)

    with subprocess.Popen(source, shell=True, stdout=subprocess.PIPE) as stream:
        pkx.refuses(4, words, *ENCRYPT, "--threads", 2, stdin=stream.stdout, preexec_fn=cap_files)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_frozen_tables(pkx, scheme):
    shutil.copy(FROZEN / f"{scheme}.key", "owner.key")
    assert pkx("pubkey", "owner.key").stdout == read(FROZEN / f"{scheme}.pub")
    for name in [scheme, "json", "armor"] if scheme == SCHEMES[0] else [scheme]:
        table = FROZEN / f"{name}.pkxt"
        assert pkx(*DECRYPT, table).stdout == read(FROZEN / "table.csv")
        assert pkx("convert", "--format", "binary", table).stdout == read(FROZEN / f"{scheme}.pkxt")
        assert exact(pkx, "--allow-weak", table, "sum(age * balance + 1)") == [2659524]
        facts = pkx.json("inspect", "--json", table)
        assert (facts["rows"], facts["columns"][1]) == (
            3,
            {"name": "balance", "bits": 32, "decimals": 2, "has_missing": 1},
        )
