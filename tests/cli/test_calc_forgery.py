"""pkx calc run on tables that were changed without the key, with every checksum made good."""

import shutil
import struct
from pathlib import Path

import pytest
from calc_support import ENCRYPT, FROZEN, RUN, SCHEMES, exact
from support import Frame, labelled_hash, read, write

ROWS = 3


def forged(data, block_size, change_blocks=list, change_body=bytes):
    """A block is cells, a MAC and a checksum: in release 1 a group, and since then one lane of the
    only group."""
    is_old = data[9] == 16
    frame = Frame.decode("table" if is_old else "data-table", data)
    frame.body = change_body(frame.body)
    frame.payload = b""
    for number, block in enumerate(change_blocks(blocks_of(data, block_size))):
        cells, mac = block[:-64], block[-64:-32]
        if is_old:
            first_row = struct.pack("<Q", 8192 * number)
            digest = labelled_hash("calc-group", frame.checksum(), first_row, cells)
            checksum = labelled_hash("calc-group-checksum", digest, mac)
        else:
            place = (frame.checksum(), struct.pack("<Q", number), bytes(8))
            digest = labelled_hash("calc-lane", cells)
            checksum = labelled_hash("calc-lane-checksum", *place, digest, mac)
        frame.payload += cells + mac + checksum
    return frame.encode()


def blocks_of(data, size):
    payload = Frame.decode("", data).payload
    return [payload[at : at + size] for at in range(0, len(payload), size)]


@pytest.fixture(params=[(s, age) for s in SCHEMES[:2] for age in ("old", "new")], ids="-".join)
def table(pkx, request):
    """The table's bytes, and those of one block."""
    scheme, age = request.param
    for half in ("key", "pub"):
        shutil.copy(FROZEN / f"{scheme}.{half}", f"owner.{half}")
    data = read(FROZEN / f"{scheme}.pkxt")
    if age == "new":
        data = pkx(*ENCRYPT, "--allow-weak", FROZEN / "table.csv").stdout
    lane_size = ROWS * (16 if scheme == SCHEMES[0] else 256)
    return data, lane_size * (3 if age == "old" else 1) + 64


def refusal(pkx, data, *asked):
    write("t.pkxt", data)
    done = pkx(*RUN, "--allow-weak", "t.pkxt", *asked, code=4)
    assert done.stdout == b""
    return done.stderr


def test_an_altered_cell_gives_no_number_no_table_and_no_hint_of_the_sum(pkx, table):
    data, block_size = table
    assert forged(data, block_size) == data

    def plus(amount):
        def change(blocks):
            first = (int.from_bytes(blocks[0][:16], "little") + amount) % 2**128
            return [first.to_bytes(16, "little") + blocks[0][16:], *blocks[1:]]

        return forged(data, block_size, change)

    words = refusal(pkx, plus(5), "sum(age)")
    assert "t.pkxt: the table was altered in rows 1 to 3" in words
    assert refusal(pkx, plus(2**100), "sum(age)") == words  # which puts the sum out of range
    assert refusal(pkx, plus(5), "-o", "new.pkxt", "age = age") == words
    assert not Path("new.pkxt").exists()


def test_an_altered_name_is_refused_even_by_a_query_that_reads_no_cell(pkx, table):
    renamed = forged(*table, change_body=lambda body: body.replace(b"\0age", b"\0pay"))
    for asked in ("sum(pay)", "count()"):
        assert "altered" in refusal(pkx, renamed, asked)


def test_a_lane_is_refused_anywhere_but_in_its_own_place(pkx):
    pkx("keygen", "-s", "calc", "-o", "owner")
    data, other = (pkx(*ENCRYPT, data=b"x,y\n1,2\n").stdout for _ in range(2))
    size = 16 + 64
    for change in (reversed, lambda _: blocks_of(other, size)):
        assert "altered" in refusal(pkx, forged(data, size, change), "sum(x)")


def test_every_group_of_release_1_counts_once_and_is_verified(pkx):
    shutil.copy(FROZEN / "ristretto255.key", "owner.key")
    data, size = read(FROZEN / "long.pkxt"), 8192 * 16 + 64
    assert forged(data, size) == data

    def repeating_the_first(times):
        rows = struct.pack("<Q", 8200), struct.pack("<Q", 8192 * times)
        return forged(data, size, lambda both: both[:1] * times, lambda body: body.replace(*rows))

    for times in (1, 2):
        assert "altered" in refusal(pkx, repeating_the_first(times), "count()")
    last_changed = forged(data, size, lambda both: [both[0], bytes(16) + both[1][16:]])
    assert "altered in rows 8193 to 8200" in refusal(pkx, last_changed, "sum(x)")


def test_a_pin_refuses_another_table_for_the_same_key(pkx):
    pkx("keygen", "-s", "calc", "-o", "owner")
    pins = []
    for name in ("a.pkxt", "b.pkxt"):
        pkx(*ENCRYPT, "-o", name, data=b"x\n1\n")
        pins += ["--pin", pkx.json("inspect", "--json", name)["id"]]
    assert exact(pkx, *pins, "a.pkxt", "b.pkxt", "sum(x)") == [2]
    pkx.refuses(2, "once for each table", *RUN, *pins[:2], "a.pkxt", "b.pkxt", "sum(x)")
    pkx.refuses(2, "not a table's ID", *RUN, "--pin", pins[1][:-1] + "g", "a.pkxt", "sum(x)")
    pkx(*ENCRYPT, "--force", "-o", "b.pkxt", data=b"x\n100\n")
    pkx.refuses(4, "b.pkxt: it is not the table", *RUN, *pins, "a.pkxt", "b.pkxt", "sum(x)")


def test_a_query_under_the_papers_protocol_needs_leave(pkx):
    asked = ("calc", "run", "-i", FROZEN / "same-r-1024.key", FROZEN / "same-r-1024.pkxt")
    pkx.refuses(2, "--allow-weak", *asked, "sum(age)")
    assert pkx(*asked, "--allow-weak", "sum(age)").stdout.split() == [b"sum(age)", b"127"]
