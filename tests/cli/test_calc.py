"""pkx calc, as its users meet it: tables, queries and results."""

import base64
import json
import os
import resource
import shutil
import struct
import subprocess
import sys
from fractions import Fraction
from pathlib import Path
from statistics import pvariance

import pytest
import reference_reader
import test_constant_time as valgrind
from support import BINARY, MIB, ROOT, Frame, blob, labelled_hash, read, write

FROZEN = ROOT / "tests/data/format-1/calc"
SCHEMES = ["ristretto255", "same-r-1024", "same-r-2048"]
RUN = ("calc", "run", "-i", "owner.key")
DECRYPT = ("calc", "decrypt", "-i", "owner.key")
ENCRYPT = ("calc", "encrypt", "-r", "owner.pub")


@pytest.fixture
def staff(pkx):
    """The owner's keys, and the example table as staff.pkxt."""
    pkx("keygen", "-s", "calc", "-o", "owner")
    return pkx(*ENCRYPT, "-o", "staff.pkxt", ROOT / "examples/staff.csv")


def exact(pkx, *arguments):
    return [Fraction(each["exact"]) for each in pkx.json(*RUN, "--json", *arguments)["results"]]


def test_results_as_json_and_as_text(pkx, staff):
    assert "left out text columns: 'name', 'team'" in staff.stderr
    asked = ["count()", "count(salary)", "mean(age)", "stddev(age)", "correlation(age, 1)"]
    assert pkx.json(*RUN, "--json", "staff.pkxt", *asked)["results"] == [
        {"expression": asked[0], "value": 12, "exact": "12"},
        {"expression": asked[1], "value": 11, "exact": "11"},
        {"expression": asked[2], "value": 40.25, "exact": "161/4"},
        {"expression": asked[3], "value": 11.889245840955038, "exact": None},
        {"expression": asked[4], "value": None, "exact": None},
    ]
    asked = ["sum(salary)", "sum(-0.001)", "mean(salary)", "correlation(age,1)"]
    words = pkx(*RUN, "staff.pkxt", *asked).stdout.decode().split()
    assert words[1::2] == ["589326.6", "-0.012", repr(5893266 / 110), "undefined"]


def test_tables_from_several_contributors_are_queried_as_one(pkx, staff):
    pkx(*ENCRYPT, "-o", "a (1).pkxt", data=b"x,y\n1,10\n2,20\n")
    pkx(*ENCRYPT, "-a", "-o", "b", data=b"Y;z;x\n0,5;1;100000\n;1;4\n")
    tables = ("a (1).pkxt", "b")
    assert exact(pkx, *tables, "count()", "sum(x)", "sum(x*y)") == [4, 100007, 50050]
    pkx.refuses(2, "has no column 'z'", *RUN, *tables, "sum(z)")
    shutil.copy("b", "copy")
    pkx.refuses(2, "the same table", *RUN, "b", "copy", "sum(x)")


def test_new_columns_are_a_table_like_any_other(pkx, staff):
    pkx(*ENCRYPT, "-o", "t.pkxt", data=b"x,y\n1,0.5\n-3,NA\n")
    pkx(*RUN, "-o", "new.pkxt", "t.pkxt", "cube = x^3 - 1", '"=cmd|x" = x * y')
    assert pkx(*DECRYPT, "new.pkxt").stdout == b"cube,'=cmd|x\n0,0.5\n-28,\n"
    assert exact(pkx, "new.pkxt", "sum(cube)", 'count("=cmd|x")') == [-28, 1]
    pkx.refuses(2, "new.pkxt", *RUN, "-o", "new.pkxt", "t.pkxt", "a = x")
    pkx.refuses(2, "input", *RUN, "--force", "-o", "t.pkxt", "t.pkxt", "a = x")


def test_refusals(pkx, staff, keys):
    pkx("keygen", "-s", "calc", "-o", "other")
    pkx("keygen", "-s", "calc:same-r-1024", "--allow-weak", "-o", "weak")
    pkx.refuses(2, "cannot be used to encrypt", "encrypt", "-r", "owner.pub")
    pkx.refuses(2, "cannot be used to calc", "calc", "encrypt", "-r", "alice.pub")
    pkx.refuses(2, "weak", "calc", "encrypt", "-r", "weak.pub")
    for command, *asked in (["run", "count()"], ["decrypt"]):
        for key, code, words in (("alice", 2, "to calc"), ("other", 3, "not encrypted to this")):
            pkx.refuses(code, words, "calc", command, "-i", f"{key}.key", "staff.pkxt", *asked)
    pkx.refuses(1, "none.pkxt", *RUN, "none.pkxt", "count()")
    pkx.refuses(4, "where a table is needed", *RUN, "owner.pub", "count()")
    pkx.refuses(2, "no table", *RUN, "count()")
    pkx.refuses(2, "no expression", *RUN, "staff.pkxt")
    pkx.refuses(2, "could overflow", *RUN, "staff.pkxt", "sum(salary^5)")
    pkx.refuses(2, "in double quotes", *RUN, "staff.pkxt", "sum(hours-per-week)")
    pkx.refuses(2, "both statistics and", *RUN, "staff.pkxt", "sum(age)", "a = age")
    pkx.refuses(4, "row 3, column 'x'", *ENCRYPT, "-o", "out", data=b"x\n1\nten\n3\n")
    assert not Path("out").exists()


def test_names_cannot_drive_a_terminal(pkx, staff):
    done = pkx(*ENCRYPT, "-o", "t.pkxt", data=b"\x1b[2Jx,\x1b[2Jy,w\n1,word,5 kg\n")
    assert "'5 kg' is not a plain number" in done.stderr
    shown = done.stderr + pkx(*RUN, "t.pkxt", 'sum("[2Jx")', code=2).stderr
    shown += pkx("inspect", "t.pkxt").stdout.decode()
    shown += pkx(*RUN, "t.pkxt", 'sum("\x1b[2Jx")').stdout.decode()
    assert shown.count("\\x1b[2J") == 4
    assert "\x1b" not in shown


def test_a_protected_key_is_unlocked_once(pkx):
    write("phrase", "correct horse battery staple\n")
    pkx("keygen", "-s", "calc", "-p", "--passphrase-file", "phrase", "-o", "owner")
    pkx(*ENCRYPT, "-o", "t.pkxt", data=b"x\n4\n")
    done = pkx(*RUN, "--passphrase-fd", 0, "t.pkxt", "sum(x^2)", data=read("phrase"))
    assert done.stdout.split() == [b"sum(x^2)", b"16"]


def test_damage_is_noticed_by_all_and_forgery_by_the_owner(pkx, staff):
    intact = read("staff.pkxt")
    write("t.pkxt", intact[:-100] + bytes([intact[-100] ^ 1]) + intact[-99:])
    pkx.refuses(4, "damaged in rows 1 to 12", *RUN, "t.pkxt", "sum(age)")
    assert pkx.refuses(4, "damaged", *DECRYPT, "t.pkxt").stdout == b""

    payload = Frame.decode("table", intact).payload
    head, mac = intact[: -len(payload)], payload[-64:-32]
    cells = bytes([payload[0] ^ 1]) + payload[1:-64]
    digest = labelled_hash("calc-group", head[-32:], bytes(8), cells)
    write("t.pkxt", head + cells + mac + labelled_hash("calc-group-checksum", digest, mac))
    assert pkx.refuses(4, "MAC", *DECRYPT, "t.pkxt").stdout == b""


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
    peaks = [peak_memory(*ENCRYPT, "-o", "t.pkxt", data=text)]
    peaks.append(peak_memory(*RUN, "--json", "-o", "out", "t.pkxt", "variance(x)", "count()"))
    results = [Fraction(each["exact"]) for each in json.loads(read("out"))["results"]]
    assert results == [pvariance(map(Fraction, values)), len(values) * repeats]
    assert os.listdir("spool") == []
    assert "PKX_SANITIZED" in os.environ or max(peaks) < 48 * MIB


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
        pkx.refuses(4, words, *ENCRYPT, stdin=stream.stdout, preexec_fn=cap_files)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_frozen_tables(pkx, scheme):
    shutil.copy(FROZEN / f"{scheme}.key", "owner.key")
    assert pkx("pubkey", "owner.key").stdout == read(FROZEN / f"{scheme}.pub")
    for name in [scheme, "json", "armor"] if scheme == SCHEMES[0] else [scheme]:
        table = FROZEN / f"{name}.pkxt"
        assert pkx(*DECRYPT, table).stdout == read(FROZEN / "table.csv")
        assert pkx("convert", "--format", "binary", table).stdout == read(FROZEN / f"{scheme}.pkxt")
        assert exact(pkx, table, "sum(age * balance + 1)") == [2659524]
        facts = pkx.json("inspect", "--json", table)
        assert (facts["rows"], facts["columns"][1]) == (
            3,
            {"name": "balance", "bits": 32, "decimals": 2, "has_missing": 1},
        )


def test_a_second_reader_follows_the_documented_format(monkeypatch):
    """The header is Cramer-Shoup's, but for the scheme's name in the stanza and in the KEM."""
    scheme, labelled = b"calc:ristretto255", reference_reader.labelled
    monkeypatch.setattr(
        reference_reader,
        "labelled",
        lambda label, first, *rest: labelled(label, scheme if label == b"kem" else first, *rest),
    )
    key, data = json.loads(read(FROZEN / "ristretto255.key")), read(FROZEN / "ristretto255.pkxt")
    frame = Frame.decode("table", data)
    body = reference_reader.Fields(frame.body.replace(blob(scheme), blob(reference_reader.SCHEME)))
    seed, fingerprint = base64.b64decode(key["key"]), bytes.fromhex(key["fingerprint"])
    file_key = reference_reader.find_file_key(body, seed, fingerprint)
    columns = [blob(b"age"), struct.pack("<3I", 16, 0, 0), blob(b"balance")]
    assert body.read() == b"".join(
        [struct.pack("<QI", 3, 2), *columns, struct.pack("<3I", 32, 2, 1)]
    )

    cells = b""
    for lane, values in enumerate([[39, 50, 38], [-1250, 0, 7000025], [1, 0, 1]]):
        pads = reference_reader.draw(labelled_hash("calc-pads", file_key), lane, 48)
        for row, value in enumerate(values):
            pad = int.from_bytes(pads[16 * row : 16 * row + 16], "little")
            cells += ((value + pad) % 2**128).to_bytes(16, "little")
    digest = labelled_hash("calc-group", data[: -len(frame.payload)][-32:], bytes(8), cells)
    mac = labelled_hash("calc-group-mac", file_key, digest)
    assert frame.payload == cells + mac + labelled_hash("calc-group-checksum", digest, mac)


@valgrind.pytestmark
@pytest.mark.parametrize("scheme", SCHEMES[:2])
def test_cells_and_conversions_are_constant_time(scheme):
    for backend in valgrind.backends():
        program = BINARY.parent / "tests/check_calc"
        done = valgrind.under_valgrind(program, f"calc:{scheme}", backend)
        assert done.returncode == 0, done.stderr.decode()
