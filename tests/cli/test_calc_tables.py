"""What a table keeps of a CSV file, and how it is stored."""

import base64
import csv
import io
import json
import math
import random
import shutil
import statistics
import struct
from fractions import Fraction

import pytest
import reference_reader
from calc_support import DECRYPT, ENCRYPT, FROZEN, RUN, exact
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from support import ROOT, Frame, blob, labelled_hash, read, write


@pytest.fixture(autouse=True)
def owner(pkx):
    for suffix in ("key", "pub"):
        shutil.copy(FROZEN / f"ristretto255.{suffix}", f"owner.{suffix}")


def lines(text):
    return (text.replace(" / ", "\n") + "\n").encode()


def cells(data):
    return list(csv.reader(io.StringIO(data.decode())))


@pytest.mark.parametrize(
    ("text", "options", "question", "answer", "warning"),
    [
        ("k,x / A,10 / B,20 / Summe,30", "--totals drop", "sum(x)", 30, "row 4 ('Summe')"),
        ("k,x / A,10 / B,20 / Summe,30", "--totals keep", "sum(x)", 60, None),
        ("k,x / A,10 / B,20 / C,30", "", "sum(x)", 60, None),
        ("k,x / A,10 / B,20 / Source: payroll", "", "count()", 2, "row 4 ('Source: payroll')"),
        ("a,b,c / 1,2, / 3,4 / 5,6,7", "", "sum(b)", 12, "starting in row 3"),
        ("x / 1.25 / 2", "--round 1", "sum(x)", "3.2", "rounded 1 cell of column 'x'"),
        ("x y / 34 175 / 41 182", "--separator space", "sum(x)", 75, None),
        ("k,x / 1,NaN / 2,gone / 3,-9 / 4,2.5", "--missing gone,-9", "mean(x)", "2.5", None),
        ('"x","y" / "1",5,6 / "2",7,8', "", "sum(y)", 14, None),
        ("x,y,ok / $10.50,5%,True / $3.00,15%,False", "", "sum(x*y + ok)", "1.975", None),
    ],
)
def test_the_number_is_right_and_a_loss_is_named_even_when_quiet(
    pkx, text, options, question, answer, warning
):
    done = pkx(*ENCRYPT, "-q", *options.split(), "-o", "t.pkxt", data=lines(text))
    assert warning in done.stderr if warning else done.stderr == ""
    assert exact(pkx, "t.pkxt", question) == [Fraction(answer)]


def test_a_row_that_may_be_a_total_is_refused_with_the_option(pkx):
    done = pkx.refuses(4, "row 4", *ENCRYPT, data=lines("k,x / A,10 / B,20 / ,30"))
    assert "--totals" in done.stderr


def test_statistics_of_doubles_are_exact(pkx):
    rng = random.Random(1)
    columns = {
        "normal": [rng.gauss(0, 1) for _ in range(50)],
        "tight": [1e9 + rng.random() / 1000 for _ in range(50)],
        "spread": [1e6, 1e-300, *(10 ** rng.uniform(-200, 0) for _ in range(48))],
    }
    rows = [list(columns), *(list(map(repr, row)) for row in zip(*columns.values(), strict=True))]
    pkx(*ENCRYPT, "-o", "t.pkxt", data="\n".join(map(",".join, rows)).encode())
    for name, doubles in columns.items():
        values = [Fraction(repr(each)) for each in doubles]
        expected = [statistics.mean(values), statistics.pvariance(values)]
        assert exact(pkx, "t.pkxt", f"mean({name})", f"variance({name})") == expected
    (found,) = pkx.json(*RUN, "--json", "t.pkxt", "correlation(normal, spread)")["results"]
    assert math.isclose(
        found["value"], statistics.correlation(columns["normal"], columns["spread"])
    )
    back = cells(pkx(*DECRYPT, "t.pkxt").stdout)[1:]
    assert [list(map(Fraction, row)) for row in back] == [
        list(map(Fraction, row)) for row in rows[1:]
    ]


@pytest.mark.parametrize("spelling", ["binary", "armor"])
def test_every_column_comes_back_in_order_from_many_groups(pkx, spelling):
    rows = [["when", "n", "remark", "team"]]
    rows += [
        [f"2020-01-{n % 28 + 1:02}", str(n), 'é, "x"\n' * (n % 3), "ab"[n % 2]]
        for n in range(20_000)
    ]
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    options = ("--categories", "team", "--format", spelling, "--threads", 3)
    pkx(*ENCRYPT, *options, "-o", "t.pkxt", data=text.getvalue().encode())
    assert cells(pkx(*DECRYPT, data=read("t.pkxt")).stdout) == rows
    assert exact(pkx, "t.pkxt", "sum(n)", "--by", "team") == [99_990_000, 100_000_000]


def test_text_and_categories_work_under_the_papers_protocol(pkx):
    key = FROZEN / "same-r-1024"
    options = ("--allow-weak", "--categories", "team", "-o", "t.pkxt")
    pkx("calc", "encrypt", "-r", f"{key}.pub", *options, FROZEN / "data-table.csv")
    back = pkx("calc", "decrypt", "-i", f"{key}.key", "t.pkxt").stdout
    assert back == pkx(*DECRYPT, FROZEN / "data-table.pkxt").stdout


def test_a_formula_in_text_is_disarmed_unless_it_is_wanted(pkx):
    text = lines("a,b / =cmd|x,1 / @ann,2")
    pkx(*ENCRYPT, "-o", "t.pkxt", data=text)
    done = pkx(*DECRYPT, "-q", "t.pkxt")
    assert done.stdout == text.replace(b"=", b"'=")
    assert "--verbatim" in done.stderr
    assert pkx(*DECRYPT, "--verbatim", "t.pkxt").stdout == text


def test_the_size_shows_neither_short_text_nor_the_values_of_categories(pkx):
    tables = [
        pkx(*ENCRYPT, "--categories", "t", data=lines(f"t,n / {a},1 / {b},2")).stdout
        for a, b in (("a", "b"), ("secret" * 20, "hidden" * 30))
    ]
    assert len(tables[0]) == len(tables[1])
    assert b"secret" not in tables[1]


def test_a_query_checks_only_its_lanes_and_decrypt_checks_everything(pkx):
    intact = pkx(*ENCRYPT, ROOT / "examples/staff.csv").stdout
    start, lane = len(intact) - len(Frame.decode("data-table", intact).payload) + 4, 12 * 16 + 64
    age, hours = intact[start : start + lane], intact[start + lane : start + 2 * lane]

    def flipped(at):
        return intact[:at] + bytes([intact[at] ^ 1]) + intact[at + 1 :]

    for data, words in (
        (flipped(start + lane), "damaged in rows 1 to 12"),
        (intact.replace(hours, age), "damaged in rows 1 to 12"),
        (flipped(len(intact) - 20), "altered in rows 1 to 12"),
    ):
        write("t.pkxt", data)
        assert exact(pkx, "t.pkxt", "sum(age)") == [483]
        assert pkx.refuses(4, words, *DECRYPT, "t.pkxt").stdout == b""
    for data, words in (
        (flipped(start), "damaged in rows 1 to 12"),
        (intact[:-1], "cut short"),
        (intact + b"x", "extra bytes"),
    ):
        write("t.pkxt", data)
        pkx.refuses(4, words, *RUN, "t.pkxt", "sum(age)")

    # Checksums that are made anew get no cell past its MAC, and no lane into another's place.
    for forged in (bytes([age[0] ^ 1]) + age[1:], hours):
        place = (intact[start - 36 : start - 4], bytes(8), bytes(8))
        digest = labelled_hash("calc-lane", forged[:-64])
        checksum = labelled_hash("calc-lane-checksum", *place, digest, forged[-64:-32])
        write("t.pkxt", intact.replace(age, forged[:-32] + checksum))
        assert pkx.refuses(4, "MAC", *DECRYPT, "t.pkxt").stdout == b""


def test_frozen_tables_of_both_types(pkx):
    assert pkx(*DECRYPT, FROZEN / "data-table.pkxt").stdout == read(FROZEN / "data-table.csv")
    assert exact(pkx, FROZEN / "data-table.pkxt", "sum(price)", "--by", "team") == [20, 4.75]
    assert pkx(*DECRYPT, FROZEN / "long.pkxt").stdout.split()[1:] == [
        b"%d" % n for n in range(1, 8201)
    ]
    assert exact(pkx, FROZEN / "long.pkxt", "sum(x)") == [8200 * 8201 // 2]


def test_a_second_reader_follows_the_documented_format(monkeypatch):
    scheme, data = b"calc:ristretto255", read(FROZEN / "data-table.pkxt")
    frame = Frame.decode("data-table", data)
    file_key, rest = open_header(monkeypatch, frame)
    columns = {
        b"team": (0, 0, 0, 0, 2, 1),
        b"age": (16, 0, 0, 1, 2, 0),
        b"p": (32, 30, 1, 4, 0, 0),
        b"price": (16, 2, 0, 1, 0, 1),
    }
    values = [(b"a, b", b"0"), (b"red", b"0"), (b"39", b"39"), (b"50", b"50")]
    dictionary = b"".join(blob(label) + blob(number) for label, number in values).ljust(1024, b"\0")
    public = frame.body[: -4 - len(dictionary) - 16]
    cipher = ChaCha20Poly1305(labelled_hash("calc-dictionary", file_key, scheme, public))
    assert rest == b"".join(
        [
            struct.pack("<QI", 3, len(columns)),
            *(blob(name) + struct.pack("<6I", *fields) for name, fields in columns.items()),
            struct.pack("<I", 8192),
            blob(cipher.encrypt(bytes(12), dictionary, None)),
        ]
    )

    team, age = [[0, 1, 0], [1, 0, 1]], [[39, 50, 39], [1, 0, 1], [0, 1, 0]]
    p = [[1, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, -2500], [1, 0, 1]]
    context, payload = frame.checksum(), struct.pack("<I", 1024 + 16)
    for lane, numbers in enumerate([*team, *age, *p, [150, 2000, 325]]):
        stored = padded_cells(file_key, lane, numbers)
        digest = labelled_hash("calc-lane", stored)
        place = (context, struct.pack("<Q", lane), bytes(8))
        mac = labelled_hash("calc-lane-mac", file_key, *place, digest)
        payload += stored + mac + labelled_hash("calc-lane-checksum", *place, digest, mac)
    text = b"\3red\5$1.50\4a, b\6$20.00\3red\5$3.25".ljust(1024, b"\0")
    cipher = ChaCha20Poly1305(labelled_hash("calc-text", file_key, context))
    assert frame.payload == payload + cipher.encrypt(bytes(12), text, None)


def test_a_second_reader_follows_the_format_of_release_1(monkeypatch):
    frame = Frame.decode("table", read(FROZEN / "ristretto255.pkxt"))
    file_key, rest = open_header(monkeypatch, frame)
    columns = [blob(b"age"), struct.pack("<3I", 16, 0, 0), blob(b"balance")]
    assert rest == b"".join([struct.pack("<QI", 3, 2), *columns, struct.pack("<3I", 32, 2, 1)])
    lanes = [[39, 50, 38], [-1250, 0, 7000025], [1, 0, 1]]
    stored = b"".join(padded_cells(file_key, *each) for each in enumerate(lanes))
    digest = labelled_hash("calc-group", frame.checksum(), bytes(8), stored)
    mac = labelled_hash("calc-group-mac", file_key, digest)
    assert frame.payload == stored + mac + labelled_hash("calc-group-checksum", digest, mac)


def open_header(monkeypatch, frame):
    """The file key, and the rest of the body. The header is Cramer-Shoup's, but for the scheme's
    name in the stanza and in the KEM."""
    scheme, labelled = frame.scheme, reference_reader.labelled
    monkeypatch.setattr(
        reference_reader,
        "labelled",
        lambda label, first, *rest: labelled(label, scheme if label == b"kem" else first, *rest),
    )
    key = json.loads(read("owner.key"))
    body = reference_reader.Fields(frame.body.replace(blob(scheme), blob(reference_reader.SCHEME)))
    seed, fingerprint = base64.b64decode(key["key"]), bytes.fromhex(key["fingerprint"])
    return reference_reader.find_file_key(body, seed, fingerprint), body.read()


def padded_cells(file_key, lane, numbers):
    pads = reference_reader.draw(labelled_hash("calc-pads", file_key), lane, 16 * len(numbers))
    words = (int.from_bytes(pads[at : at + 16], "little") for at in range(0, len(pads), 16))
    return b"".join(
        ((number + pad) % 2**128).to_bytes(16, "little")
        for number, pad in zip(numbers, words, strict=True)
    )
