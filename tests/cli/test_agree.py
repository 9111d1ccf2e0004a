"""pkx agree."""

import re
from pathlib import Path

import pytest
from protocol_model import (
    FROZEN,
    FROZEN_GROUPS,
    GROUPS,
    ONE,
    G,
    key_exponent,
    product,
    rewrite,
    split,
    u64,
)
from support import Frame, folder_state, labelled_hash, read, write

SEND = ("agree", "send", "-r", "station.pub")
RECEIVE = ("agree", "receive", "-i", "station.key")


@pytest.fixture
def message(pkx):
    """Of three keys, which are in the file `sent`."""
    pkx("keygen", "-s", "elgamal", "-o", "station")
    return pkx(*SEND, "-n", 3, "--keys", "sent").stdout


@pytest.mark.parametrize("group", GROUPS)
def test_both_sides_get_the_same_private_keys(pkx, group):
    pkx("keygen", "-s", f"elgamal:{group}", "-o", "station", "--allow-weak")
    pkx(*SEND, "-n", 25, "--keys", "sent", "-o", "message", "--allow-weak")
    pkx(*RECEIVE, "-o", "received", "message")
    assert read("sent") == read("received")
    assert re.fullmatch(rb"([0-9a-f]{64}\n){25}", read("sent"))
    assert len(set(read("sent").split())) == 25
    assert {Path(name).stat().st_mode & 0o777 for name in ("sent", "received")} == {0o600}


def test_a_t30_message_has_the_papers_size(pkx):
    pkx("keygen", "-s", "elgamal:t30-q64", "-o", "station", "--allow-weak")
    pkx.refuses(2, "weak", *SEND, "--keys", "sent")
    data = pkx(*SEND, "-n", 100, "--keys", "sent", "--allow-weak").stdout
    facts = pkx.json("inspect", "--json", data=data)
    assert (facts["type"], facts["count"], facts["elements_bytes"]) == (
        "key-agreement",
        100,
        802 * 8,
    )


def test_keys_are_as_documented_in_every_spelling(pkx, message):
    a = key_exponent("station", "agree")
    expected = [
        labelled_hash("agreed-key", message[-32:], u64(i), product((element, a))).hex()
        for i, element in enumerate(split(Frame.decode("key-agreement", message).body[36:]))
    ]
    assert read("sent").decode().split() == expected
    for spelling in ("json", "armor"):
        text = pkx("convert", "--format", spelling, data=message).stdout
        assert pkx(*RECEIVE, data=text).stdout == read("sent")


def test_an_altered_message_shares_no_key(pkx, message):
    altered = rewrite("key-agreement", message, lambda body: body[:-32] + G)
    assert not set(pkx(*RECEIVE, data=altered).stdout.split()) & set(read("sent").split())


def test_bad_messages_give_no_keys(pkx, message):
    for words, ending in [
        ("is the identity", ONE),
        ("not an element", b"\xff" * 32),
        ("short", b""),
    ]:
        bad = rewrite("key-agreement", message, lambda body, end=ending: body[:-32] + end)
        assert pkx.refuses(4, words, *RECEIVE, data=bad).stdout == b""
    pkx("keygen", "-s", "elgamal", "-o", "other")
    pkx.refuses(3, "under another key", "agree", "receive", "-i", "other.key", data=message)
    pkx.refuses(4, "where a tally list", "tally", "decrypt", "-i", "station.key", data=message)


def test_refusals_leave_every_file_as_it_was(pkx, message):
    write("message", message)
    before = folder_state()
    for words, *options in [
        ("already exists", "--keys", "sent", "-o", "new"),
        ("already exists", "--keys", "new", "-o", "message"),
        ("the same place", "--keys", "new", "-o", "./new", "--force"),
        ("the same place", "--keys", "-"),
        ("secret key", "--keys", "station.key", "--force"),
        ("--count cannot be", "--keys", "new", "-n", 0),
        ("--count cannot be", "--keys", "new", "-n", 1_000_001),
    ]:
        assert pkx.refuses(2, words, *SEND, *options).stdout == b""
    pkx.refuses(2, "already exists", *RECEIVE, "-o", "sent", "message")
    assert folder_state() == before


def test_a_link_cannot_lead_the_message_over_the_keys(pkx, message):
    Path("link").symlink_to("new")
    pkx(*SEND, "--keys", "new", "-o", "link", "--force", code=2)
    assert re.fullmatch(rb"[0-9a-f]{64}\n", read("new"))


@pytest.mark.parametrize("group", FROZEN_GROUPS)
def test_frozen_messages_give_their_keys(pkx, group):
    folder = FROZEN / "agree"
    done = pkx("agree", "receive", "-i", folder / f"{group}.key", folder / f"{group}.msg")
    assert done.stdout == read(folder / f"{group}.txt")
