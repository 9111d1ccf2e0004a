"""pkx agree."""

import re
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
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
from support import Frame, blob, folder_state, labelled_hash, read, run_examples, shell, write

SEND = ("agree", "send", "-r", "station.pub")
RECEIVE = ("agree", "receive", "-i", "station.key")
CONFIRMED, SIGNED = "confirmed-agreement", "signed-agreement"
CODES = {"key-agreement": 33, CONFIRMED: 80, SIGNED: 81}
RAW, RAW_KEY = Encoding.Raw, PublicFormat.Raw


def retyped(frame, type_name, body):
    start = frame.start[:-1] + bytes([CODES[type_name]])
    return Frame(type_name, start, frame.scheme, body, b"").encode()


def list_digest(frame, body=None):
    return retyped(frame, "key-agreement", body or frame.body[32:])[-32:]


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
        "confirmed-agreement",
        100,
        802 * 8,
    )


def test_keys_are_as_documented_in_every_spelling(pkx, message):
    a = key_exponent("station", "agree")
    frame = Frame.decode(CONFIRMED, message)
    context = labelled_hash("agree-context", list_digest(frame), b"", b"")
    shared = [product((element, a)) for element in split(frame.body[68:])]
    keys, witnesses = (
        [labelled_hash(label, context, u64(i), each) for i, each in enumerate(shared)]
        for label in ("confirmed-key", "agree-witness")
    )
    assert read("sent").decode().split() == [key.hex() for key in keys]
    assert frame.body[:32] == labelled_hash("agree-confirm", context, b"".join(witnesses))
    for spelling in ("json", "armor"):
        text = pkx("convert", "--format", spelling, data=message).stdout
        assert pkx(*RECEIVE, data=text).stdout == read("sent")


def test_an_altered_message_gives_no_keys(pkx, message):
    for change in [
        lambda body: body[:-32] + G,
        lambda body: body[:68] + body[-32:] + body[68:-32],
        lambda body: body[:64] + b"\2\0\0\0" + body[68:-32],
        lambda body: bytes(32) + body[32:],
    ]:
        altered = rewrite(CONFIRMED, message, change)
        assert pkx.refuses(4, "not confirmed", *RECEIVE, data=altered).stdout == b""


def test_only_a_named_sender_is_accepted(pkx, keys, message):
    shell("ssh-keygen -q -t ed25519 -N '' -f id")
    for secret, public in (
        ("id", "id.pub"),
        ("station.key", "station.pub"),
        ("alice.key", "alice.pub"),
    ):
        signed = pkx(*SEND, "--sign", secret, "--keys", "own", "--force").stdout
        named = ["--from", "bob.pub", "--from", public]
        assert pkx(*RECEIVE, *named, data=signed).stdout == read("own")
        pkx.refuses(4, "another sender", *RECEIVE, "--from", "bob.pub", data=signed)
    assert "proves nothing" in pkx(*RECEIVE, data=signed).stderr
    pkx.refuses(4, "not signed", *RECEIVE, "--from", "alice.pub", data=message)


def test_a_signature_cannot_be_moved_replaced_or_stripped(pkx, keys, message):
    def signed_by(name):
        data = pkx(*SEND, "--sign", f"{name}.key", "--keys", name).stdout
        frame = Frame.decode(SIGNED, data)
        return frame, frame.body[:-100], frame.body[-100:]

    frame, by_alice, offer = signed_by("alice")
    _, by_bob, _ = signed_by("bob")
    for body in (by_alice + Frame.decode(CONFIRMED, message).body, by_bob + offer):
        pkx.refuses(4, "signature does not match", *RECEIVE, data=retyped(frame, SIGNED, body))
    pkx.refuses(4, "not confirmed", *RECEIVE, data=retyped(frame, CONFIRMED, offer))

    # Bob signs Alice's offer as his own, by the documented equations.
    signer = Ed25519PrivateKey.generate()
    bob = Frame("public-key", b"", b"ed25519", signer.public_key().public_bytes(RAW, RAW_KEY), b"")
    context = labelled_hash("agree-context", list_digest(frame, offer[32:]), bob.checksum(), b"")
    claim = labelled_hash("agree-message", context, offer[:32])
    signature = signer.sign(labelled_hash("signed", b"ed25519", bob.checksum(), claim))
    body = blob(b"ed25519") + blob(bob.body) + blob(signature) + offer
    pkx.refuses(4, "not confirmed", *RECEIVE, data=retyped(frame, SIGNED, body))


def test_a_stripped_message_shares_no_key_and_does_not_pass_for_confirmed(pkx, keys, message):
    frame = Frame.decode(CONFIRMED, message)
    old = retyped(frame, "key-agreement", frame.body[32:])
    pkx.refuses(4, "no purpose", *RECEIVE, "--purpose", "March", data=old)
    pkx.refuses(4, "not signed", *RECEIVE, "--from", "alice.pub", data=old)
    done = pkx(*RECEIVE, "--quiet", data=old)
    assert "unconfirmed" in done.stderr
    assert not set(done.stdout.split()) & set(read("sent").split())


@pytest.mark.parametrize("options", [[], ["--sign", "station.key"]])
def test_a_message_serves_only_its_purpose(pkx, message, options):
    march = pkx(*SEND, *options, "--purpose", "March", "--keys", "march").stdout
    assert pkx(*RECEIVE, "--purpose", "March", data=march).stdout == read("march")
    for other in ([], ["--purpose", "April"]):
        pkx.refuses(4, "purpose", *RECEIVE, *other, data=march)


def test_bad_messages_give_no_keys(pkx, message):
    for words, ending in [
        ("is the identity", ONE),
        ("not an element", b"\xff" * 32),
        ("short", b""),
    ]:
        bad = rewrite(CONFIRMED, message, lambda body, end=ending: body[:-32] + end)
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
    receive = ["agree", "receive", "-i", folder / f"{group}.key"]
    done = pkx(*receive, folder / f"{group}.msg")
    assert done.stdout == read(folder / f"{group}.txt")
    done = pkx(*receive, folder / f"{group}-confirmed.msg")
    assert done.stdout == read(folder / f"{group}-confirmed.txt")


def test_a_frozen_signed_message_gives_its_keys(pkx):
    folder = FROZEN / "agree"
    terms = ["--from", FROZEN / "files/ed25519.pub", "--purpose", "Format 1"]
    done = pkx("agree", "receive", "-i", folder / "ristretto255.key", *terms, folder / "signed.msg")
    assert done.stdout == read(folder / "signed.txt")


def test_the_manual_s_agreement_runs(pkx):
    pkx("keygen", "-o", "alice")
    run_examples("agree.md")
    assert len(set(read("received.keys").splitlines())) == 365
