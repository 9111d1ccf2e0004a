"""pkx tally."""

import struct
from dataclasses import replace
from pathlib import Path

import pytest
from protocol_model import FROZEN, FROZEN_GROUPS, GROUPS, G, key_exponent, product, rewrite, split
from support import Frame, folder_state, read, run_examples, shell, write

WEAK = "--allow-weak"


def lines(numbers):
    return "".join(f"{number}\n" for number in numbers).encode()


@pytest.fixture
def office(pkx):
    pkx("keygen", "-s", "elgamal", "-o", "office")


def encrypt(pkx, numbers, *options, key="office"):
    return pkx("tally", "encrypt", "-r", f"{key}.pub", *options, data=lines(numbers)).stdout


def decrypt(pkx, data, *options):
    done = pkx("tally", "decrypt", "-i", "office.key", *options, data=data)
    return [int(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize("group", GROUPS)
def test_lists_pass_through_mixers_and_add_up(pkx, group):
    pkx("keygen", "-s", f"elgamal:{group}", "-o", "office", WEAK)
    write("a", encrypt(pkx, range(40), WEAK))
    write("b", encrypt(pkx, [1000, 0], WEAK, "-a"))
    assert decrypt(pkx, read("a")) == list(range(40))
    mix = f"pkx tally mix -r office.pub {WEAK}"
    mixed = shell(f"{mix} a b | {mix} --format json | {mix}").stdout
    values = decrypt(pkx, mixed)
    assert sorted(values) == [0, *range(40), 1000]
    assert values != [*range(40), 1000, 0]
    assert decrypt(pkx, pkx("tally", "add", data=mixed).stdout) == [1780]
    assert decrypt(pkx, pkx("tally", "add", "a", "b").stdout) == [1780]


@pytest.mark.parametrize(("count", "symbols"), [(1, 18), (10, 162)])
def test_t30_lists_have_the_papers_size(pkx, count, symbols):
    pkx("keygen", "-s", "elgamal:t30-q64", "-o", "office", WEAK)
    data = encrypt(pkx, range(count), WEAK)
    facts = pkx.json("inspect", "--json", data=data)
    assert (facts["type"], facts["count"]) == ("tally-contribution", count)
    assert facts["recipient"] == pkx.json("inspect", "--json", "office.pub")["fingerprint"]
    assert facts["elements_bytes"] == 8 * symbols
    mixed = pkx("tally", "mix", "-r", "office.pub", WEAK, data=data).stdout
    assert len(mixed) == 8 * symbols + 86 + len("elgamal:t30-q64")


def test_bytes_are_as_documented_and_survive_conversion(pkx, office):
    data = encrypt(pkx, [5, 2**48 - 1])
    d1, e1, d2, e2 = split(Frame.decode("tally-contribution", data).body[44:172])
    a = key_exponent("office", "tally")
    assert (e1, e2) == (product((G, 5), (d1, a)), product((G, 2**48 - 1), (d2, a)))
    for spelling in ("json", "armor"):
        text = pkx("convert", "--format", spelling, data=data).stdout
        assert pkx("convert", "--format", "binary", data=text).stdout == data


def test_the_search_stops_at_its_limit(pkx):
    pkx("keygen", "-s", "elgamal:t30-q32", "-o", "office", WEAK)
    data = encrypt(pkx, [2**32, 2**32 + 1], WEAK)
    command = ("tally", "decrypt", "-i", "office.key")
    assert pkx.refuses(4, "value 2 is out of range", *command, data=data).stdout == b""
    assert decrypt(pkx, data, "--max", 2**32 + 1) == [2**32, 2**32 + 1]
    pkx.refuses(4, "value 1 is out of range", *command, "--max", 0, "-o", "out", data=data)
    assert not Path("out").exists()
    pkx.refuses(2, "--max cannot be", *command, "--max", 2**48, data=data)


@pytest.mark.parametrize(
    "text",
    [
        b"1\r\n20\r\n3\r\n",
        b"1\r20\r3",
        b"\xef\xbb\xbf1\n20\n\xef\xbb\xbf3\n",
        b"\n 1\t\n\n  \n020 \n3\n\n",
        b'1,\n,\n"20";;\n3\t\n',
        b'"1"\n"20"\n""\n"3"\n',
    ],
)
def test_numbers_are_read_as_people_save_them(pkx, office, text):
    assert decrypt(pkx, pkx("tally", "encrypt", "-r", "office.pub", data=text).stdout) == [1, 20, 3]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (b"votes\n1\n", "line 1: 'votes' is not a whole number"),
        (b"1\r\n\r\n1,234\r\n", "line 3: '1,234' is not a whole number"),
        (b",5", "line 1: ',5' is not"),
        (b"1.5", "line 1: '1.5' is not"),
        (b"-1", "line 1: '-1' is not"),
        (b"1 2", "line 1: '1 2' is not"),
        (b"1\n281474976710656", "line 2: '281474976710656' is past the limit"),
        (b"9" * 30, "is past the limit"),
        ("1\n2\n".encode("utf-16"), "UTF-16"),
        (b"\n \n", "no numbers"),
        pytest.param(b"1\n" * 1_000_001, "past the limit of 1,000,000", id="too many"),
    ],
)
def test_anything_else_is_named(pkx, office, text, words):
    assert pkx.refuses(4, words, "tally", "encrypt", "-r", "office.pub", data=text).stdout == b""


def test_lists_under_other_keys_are_refused(pkx, office, keys):
    pkx("keygen", "-s", "elgamal", "-o", "other")
    pkx("keygen", "-s", "elgamal:t30-q128", "-o", "torus")
    for key in ("office", "other", "torus"):
        write(key, encrypt(pkx, [1], key=key))
    pkx.refuses(4, "office and other are under different keys", "tally", "add", "office", "other")
    pkx.refuses(4, "are in different groups", "tally", "add", "office", "torus")
    for wrong in ("other", "torus"):
        words = f"{wrong}: it is under another key"
        pkx.refuses(3, words, "tally", "mix", "-r", "office.pub", "office", wrong)
        pkx.refuses(3, words, "tally", "decrypt", "-i", "office.key", wrong)
    pkx.refuses(2, "cannot be used to tally", "tally", "encrypt", "-r", "alice.pub", data=b"1")
    pkx.refuses(4, "where a tally list is needed", "tally", "add", "office.pub")


@pytest.mark.parametrize("group", ["ristretto255", "t30-q32", "t6-q176"])
def test_damaged_lists_are_refused(pkx, group):
    pkx("keygen", "-s", f"elgamal:{group}", "-o", "office", WEAK)
    data = pkx("tally", "mix", "-r", "office.pub", WEAK, data=encrypt(pkx, range(6), WEAK)).stdout

    def counting(count):
        return lambda body: body[:32] + struct.pack("<I", count) + body[36:]

    changes = [
        ("elements are cut short", lambda body: body[:-4]),
        ("elements are cut short", counting(7)),
        ("not an element", counting(5)),
        ("not an element", lambda body: body[:36] + bytes([body[36] ^ 1]) + body[37:]),
        ("is empty", counting(0)),
        ("past the limit", counting(2**32 - 1)),
    ]
    cases = [(words, rewrite("tally-list", data, change)) for words, change in changes]
    cases.append(("cut short", data[:-40]))
    foreign = replace(Frame.decode("tally-list", data), scheme=b"ed25519")
    cases.append(("an elgamal scheme is needed", foreign.encode()))
    for words, damaged in cases:
        for command in (
            ["add"],
            ["mix", "-r", "office.pub", WEAK],
            ["decrypt", "-i", "office.key"],
        ):
            assert pkx.refuses(4, words, "tally", *command, data=damaged).stdout == b""


def test_lists_too_long_together_are_refused_before_any_work(pkx, office):
    claim = struct.pack("<I", 600_000)
    for name in "ab":
        data = encrypt(pkx, [1])
        write(name, rewrite("tally-contribution", data, lambda b: b[:36] + claim + b[40:]))
    pkx.refuses(4, "past the limit of 1,000,000", "tally", "mix", "-r", "office.pub", "a", "b")


def test_only_encrypting_and_mixing_need_allow_weak(pkx):
    pkx("keygen", "-s", "elgamal:t6-q176", "-o", "office", WEAK)
    data = encrypt(pkx, [4, 5], WEAK)
    pkx.refuses(2, "weak", "tally", "encrypt", "-r", "office.pub", data=b"1")
    pkx.refuses(2, "weak", "tally", "mix", "-r", "office.pub", data=data)
    assert decrypt(pkx, pkx("tally", "add", data=data).stdout) == [9]


def test_decrypted_numbers_are_private_and_replace_nothing(pkx, office):
    write("list", encrypt(pkx, [7]))
    command = ("tally", "decrypt", "-i", "office.key", "list", "-o")
    pkx(*command, "out")
    assert (read("out"), Path("out").stat().st_mode & 0o777) == (b"7\n", 0o600)
    before = folder_state()
    pkx.refuses(2, "already exists", *command, "out")
    pkx.refuses(2, "also an input", *command, "list", "--force")
    pkx.refuses(2, "also an input", "tally", "add", "list", "-o", "list", "--force")
    assert folder_state() == before


@pytest.mark.parametrize("group", FROZEN_GROUPS)
def test_frozen_lists_open(pkx, group):
    folder = FROZEN / "tally"
    done = pkx("tally", "decrypt", "-i", folder / f"{group}.key", folder / f"{group}.tally")
    assert done.stdout == read(folder / "numbers.txt")


def test_the_manual_s_tallies_run(pkx):
    printed = run_examples("tally.md").splitlines()
    assert printed[:2] == ["505", "510"]
    assert sorted(map(int, printed[2:5])) == [75, 120, 310]
    assert sorted(printed[-2:]) == ["41", "57"]
