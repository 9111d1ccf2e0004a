"""Files that take several holders to open."""

import itertools
import json
import struct

import pytest
from reference_reader import join_shares
from support import Frame, flipped, labelled_hash, read, shell, write

NAMES = ["alice", "bob", "carol", "dave"]
PLAIN = b"the combination is 12-34-56\n"


def each(option, names, suffix):
    return [word for name in names for word in (option, f"{name}.{suffix}")]


@pytest.fixture(autouse=True)
def vault(pkx, keys):
    """Three of the four open it, and each has sent Dave a share."""
    for name in NAMES[2:]:
        pkx("keygen", "-o", name)
    pkx("encrypt", "--threshold", 3, *each("-r", NAMES, "pub"), "-o", "vault", data=PLAIN)
    for name in NAMES:
        pkx("share", "-i", f"{name}.key", "-r", "dave.pub", "-o", f"{name}.share", "vault")


def opened_share(pkx, name):
    return Frame.decode("share", pkx("decrypt", "-i", "dave.key", f"{name}.share").stdout)


def test_any_three_open_it_and_no_two(pkx):
    facts = pkx.json("inspect", "--json", "vault")
    assert (facts["threshold"], facts["holders"], len(facts["recipients"])) == (3, 4, 4)
    for names in itertools.combinations(NAMES, 3):
        assert pkx("decrypt", *each("-i", names, "key"), "vault").stdout == PLAIN
    for names in itertools.combinations(NAMES, 2):
        pkx.refuses(3, "takes 3 of its 4", "decrypt", *each("-i", names, "key"), "vault")
    dave = ["decrypt", "-i", "dave.key", "vault"]
    assert pkx(*dave, *each("--share", NAMES[:2], "share")).stdout == PLAIN
    pkx.refuses(3, "those of 2", *dave, *each("--share", ["bob", "bob", "dave"], "share"))
    pkx.refuses(3, "bob.share", "decrypt", "-i", "alice.key", "--share", "bob.share", "vault")


def test_shares_are_shamir_s(pkx):
    bodies = [opened_share(pkx, name).body for name in NAMES]
    shares = {struct.unpack_from("<I", body, 32)[0]: body[36:] for body in bodies}
    facts = pkx.json("inspect", "--json", "--show-file-key", *each("-i", NAMES, "key"), "vault")
    for size in (1, 2, 3):
        for holders in itertools.combinations(shares, size):
            key = join_shares({holder: shares[holder] for holder in holders})
            assert (key.hex() == facts["file_key"]) == (size == 3)


def test_a_wrong_share_is_named(pkx):
    false = opened_share(pkx, "bob")
    false.body = flipped(false.body, 40)
    pkx("encrypt", "-r", "dave.pub", "-o", "false.share", data=false.encode())
    pkx("encrypt", "--threshold", 3, *each("-r", NAMES, "pub"), "-o", "other", data=PLAIN)
    pkx("share", "-i", "bob.key", "-r", "dave.pub", "-o", "stray.share", "other")
    write("cut.share", read("bob.share")[:-200])
    pkx("encrypt", "-r", "dave.pub", "-o", "letter.share", data=b"Dear Dave")
    for name in ("false", "stray", "cut", "letter"):
        decrypt = ["decrypt", "-i", "dave.key", *each("--share", ["alice", name], "share"), "vault"]
        refusal = pkx.refuses(4, f"{name}.share", *decrypt)
        assert "alice.share" not in refusal.stderr
        done = pkx(*decrypt, "--share", "carol.share", "--quiet")
        assert done.stdout == PLAIN
        assert f"{name}.share" in done.stderr


def test_a_holder_opens_no_stanza_that_was_lifted_from_another_file(pkx):
    def as_json(name):
        return json.loads(pkx("convert", "--format", "json", name).stdout)

    pkx("encrypt", "-r", "alice.pub", "-o", "private", data=PLAIN)
    pkx("encrypt", "--threshold", 2, *each("-r", NAMES, "pub"), "-o", "bait", data=b"")
    stanza_size = len(Frame.decode("ciphertext", read("private")).body) - 4
    for victim, first in (("private", 4), ("vault", 40 + 4 * 36 + 4)):
        lifted = Frame.decode("ciphertext", read(victim)).body[first : first + stanza_size]
        bait = Frame.decode("threshold-ciphertext", read("bait"))
        start = 40 + 4 * 36
        header = bait.body[start : start + 4] + lifted + bait.body[start + 4 + stanza_size :]
        file_id = labelled_hash("threshold-file", struct.pack("<Q", 2), header)
        tags = Frame.decode("ciphertext", read("vault")).body[36:start]
        for given_id in (file_id, bytes.fromhex(as_json("vault")["id"])):
            bait.body = bait.body[:4] + given_id + tags + header
            share = ["share", "-i", "alice.key", "-r", "dave.pub", write("trap", bait.encode())]
            assert not pkx.refuses(4, "altered", *share).stdout


def test_a_key_counts_once_in_any_spelling(pkx):
    lines = [
        pkx("pubkey", form, "alice.pub").stdout.decode() for form in ("--age", "--ssh", "--line")
    ]
    for order in itertools.permutations(lines):
        alice = [word for line in order for word in ("-r", line)]
        pkx.refuses(2, "only 1 key", "encrypt", "--threshold", 2, *alice)
    sealed = pkx("encrypt", "--threshold", 2, *alice, "-r", "bob.pub", data=PLAIN).stdout
    pkx.refuses(3, "those of 1", "decrypt", "-i", "alice.key", data=sealed)
    assert pkx("decrypt", "-i", "alice.key", "-i", "bob.key", data=sealed).stdout == PLAIN


def test_holders_of_any_kind_with_a_signature_and_armor(pkx):
    shell("ssh-keygen -q -t ed25519 -N '' -f ssh")
    pkx("keygen", "-s", "cs", "-o", "cs")
    options = ["--threshold", 3, "-r", "ssh.pub", "-r", "cs.pub", "-r", "bob.pub"]
    pkx("encrypt", *options, "--sign", "alice.key", "-a", "-o", "f", data=PLAIN)
    pkx("share", "-i", "cs.key", "-r", "ssh.pub", "-o", "part", "f")
    opening = ["-i", "ssh", "-i", "bob.key", "--share", "part", "--from", "alice.pub"]
    assert pkx("decrypt", *opening, "--range", "4:11", "f").stdout == b"combination"
    pkx.refuses(2, "cannot have a threshold", "encrypt", *options, "--format", "age")


def test_rekey_keeps_the_threshold_and_ends_the_old_shares(pkx):
    shares = each("--share", NAMES[:2], "share")
    rekey = ["rekey", "-i", "dave.key", *shares, "vault"]
    pkx.refuses(2, "only 2 different keys", *rekey, *each("-r", NAMES[2:], "pub"))
    done = pkx(*rekey, *each("-r", NAMES[1:], "pub"))
    assert "from 4 recipients (any 3 together) to 3 recipients (any 3 together)" in done.stderr
    pkx.refuses(4, "another file", "decrypt", "-i", "dave.key", *shares, "vault")
    pkx("rekey", *each("-i", NAMES[1:], "key"), "-r", "dave.pub", "--threshold", 1, "vault")
    assert pkx("decrypt", "-i", "dave.key", "vault").stdout == PLAIN
    raising = ["rekey", "-i", "dave.key", *each("-r", NAMES, "pub"), "--threshold", 2, "vault"]
    pkx.refuses(2, "could lose access", *raising)
    pkx.refuses(2, "no threshold", "share", "-i", "dave.key", "-r", "bob.pub", "vault")
    pkx.refuses(2, "no threshold", "decrypt", "-i", "dave.key", *shares, "vault")
    pkx(*raising, "-i", "bob.key")


def test_what_is_refused(pkx):
    pkx("keygen", "-o", "eve")
    pkx.refuses(3, "no given key holds", "share", "-i", "eve.key", "-r", "eve.pub", "vault")
    pkx.refuses(2, "-r", "share", "-i", "bob.key", "vault")
    pkx.refuses(2, "threshold", "edit", *each("-i", NAMES, "key"), "vault")
    pkx.refuses(2, "one file", "decrypt", "--batch", "--share", "bob.share", "vault")
