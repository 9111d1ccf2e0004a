"""decrypt --salvage."""

import os
import re

import pytest
from support import KIB, faulty, flipped, noise, read, write

pytestmark = pytest.mark.usefixtures("keys")
PLAIN = noise(800_000)
SALVAGE = ["decrypt", "-i", "bob.key", "--salvage"]
CHUNK = {"binary": 16 * KIB, "age": 64 * KIB}
PREFIX = {"binary": 56, "age": 16}


def sealed(pkx, *options):
    """For Alice and then Bob, with the offset of its payload."""
    pkx("encrypt", "-r", "alice.pub", "-r", "bob.pub", *options, "-o", "f", data=PLAIN)
    return read("f"), pkx.json("inspect", "--json", "f")["payload_offset"]


def zeroed(data, start, end):
    return data[:start] + bytes(end - start) + data[end:]


def salvaged(pkx, data, *options, **settings):
    """Checks the output against the list of losses, and returns that and the output's size."""
    done = pkx(
        *SALVAGE, "-q", "--force", "-o", "out", *options, write("hurt", data), code=4, **settings
    )
    lost = [(int(a), int(b) + 1) for a, b in re.findall(r"lost bytes (\d+) to (\d+)", done.stderr)]
    size = len(read("out"))
    expected = PLAIN[:size]
    for start, end in lost:
        expected = zeroed(expected, start, end)
    assert read("out") == expected
    assert size == len(PLAIN) or f"any bytes from {size} on" in done.stderr
    return lost, size


@pytest.mark.parametrize("form", CHUNK)
def test_only_the_damaged_chunks_are_lost(pkx, form):
    data, start = sealed(pkx, "--format", form)
    size, start = CHUNK[form], start + PREFIX[form]
    assert pkx(*SALVAGE, "f").stdout == PLAIN
    hurt = flipped(data, *(start + chunk * (size + 16) + 7 for chunk in (0, 3, 4, 9)))
    lost = [(0, size), (3 * size, 5 * size), (9 * size, 10 * size)]
    assert salvaged(pkx, hurt) == (lost, len(PLAIN))
    assert pkx(*SALVAGE, data=hurt, code=4).stdout == read("out")
    assert not pkx.refuses(4, f"lost bytes 0 to {size - 1}", *SALVAGE, "--check", "hurt").stdout
    pkx.refuses(4, "--salvage", "decrypt", "-i", "bob.key", "hurt")
    last = len(PLAIN) // size * size
    assert salvaged(pkx, flipped(data, -1)) == ([(last, len(PLAIN))], len(PLAIN))


@pytest.mark.parametrize("form", CHUNK)
def test_a_cut_file(pkx, form):
    data, start = sealed(pkx, "--format", form)
    size, start = CHUNK[form], start + PREFIX[form]
    for chunks in (5, 256 * KIB // size):
        whole, edge = chunks * size, start + chunks * (size + 16)
        assert salvaged(pkx, data[:edge]) == ([], whole)
        assert salvaged(pkx, data[: edge + 9]) == ([], whole)
        assert salvaged(pkx, data[: edge + 116]) == ([(whole, whole + 100)], whole + 100)
    os.remove("out")
    pkx.refuses(4, "no part", *SALVAGE, "-o", "out", write("hurt", data[: start + 100]))
    assert not os.path.exists("out")


def test_cut_armor(pkx):
    data, _ = sealed(pkx, "-a")
    lost, size = salvaged(pkx, data[: len(data) * 3 // 4])
    assert size - sum(end - start for start, end in lost) > len(PLAIN) // 2


def test_an_unreadable_sector(pkx):
    data, start = sealed(pkx)
    bad = faulty(bad_sector=start + 56 + 20 * 16400 + 8000)
    pkx.refuses(1, "--salvage", "decrypt", "-i", "bob.key", "f", env=bad)
    assert salvaged(pkx, data, env=bad) == ([(20 * 16 * KIB, 21 * 16 * KIB)], len(PLAIN))


@pytest.mark.parametrize("options", [[], ["--sign", "alice.key"], ["--format", "age"]])
def test_a_damaged_header(pkx, options):
    data, start = sealed(pkx, *options)
    is_age = "age" in options
    # The magic, version, type, lengths and scheme, Alice's stanza, and what checks them.
    places = [*range(0, 75, 3), 500, start - 30, start - 2]
    places += [start - 47] if is_age else [start + 30]
    for hurt in (*(flipped(data, at) for at in places), zeroed(data, 0, 512)):
        assert salvaged(pkx, hurt) == ([], len(PLAIN))
    # In an age header, two of these bytes leave Alice's stanza in base64, and one does not.
    for byte in {b"B", b"C", b"@"} - {data[500:501]}:
        hurt = data[:500] + byte + data[501:]
        pkx.refuses(4, "--salvage", "decrypt", "-i", "bob.key", data=hurt)
        assert salvaged(pkx, hurt) == ([], len(PLAIN))
    own = zeroed(data, start - 500, start - 490)
    assert not pkx.refuses(4, "stanza is destroyed", *SALVAGE, data=own).stdout
    pkx.refuses(4, "no recipient's stanza", *SALVAGE, data=zeroed(data, 0, start))


def test_a_damaged_header_with_a_threshold(pkx):
    pkx("keygen", "-o", "carol")
    data, start = sealed(pkx, "-r", "carol.pub", "--threshold", 2)
    # The type, the lengths, the threshold, the id, the count, Alice's tag and stanza, the checksum.
    for at in (9, 10, 29, 33, 50, 69, 90, 500, start - 2):
        assert salvaged(pkx, flipped(data, at), "-i", "carol.key") == ([], len(PLAIN))
    for at in (50, 500):
        share = ["share", "-i", "carol.key", "-r", "bob.pub", write("hurt", flipped(data, at))]
        pkx.refuses(4, "damaged", *share)
        write("part", pkx(*share, "--salvage").stdout)
        assert salvaged(pkx, read("hurt"), "--share", "part") == ([], len(PLAIN))


def test_a_signed_file(pkx):
    data, start = sealed(pkx, "--sign", "alice.key")
    key, chunk, segment = 1248, 16 * KIB, 256 * KIB - 64
    hurt = flipped(data, start + 100, start + 56 + 34 * 16400)
    third = 2 * segment - key
    lost = [(0, chunk - key), (third + 2 * chunk, third + 3 * chunk)]
    assert salvaged(pkx, hurt) == (lost, len(PLAIN))
    unproved = [(0, segment - key), (third, third + segment)]
    assert salvaged(pkx, hurt, "--from", "alice.pub") == (unproved, len(PLAIN))
    pkx.refuses(4, "no part", *SALVAGE, "--from", "bob.pub", "hurt")
    assert salvaged(pkx, data[: start + 56 + 32 * 16400]) == ([], third)
