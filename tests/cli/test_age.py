"""age's files and keys, against the real age in both directions."""

import os
import textwrap

import pytest
from real_age import age_key, needs_age, run
from support import KIB, MIB, folder_state, noise, read, write

pytestmark = [needs_age, pytest.mark.usefixtures("keys")]
SIZES = [0, 1, *(edge * KIB + d for edge in (64, 128, 256, 512) for d in (-1, 0, 1))]
PHRASE = {"AGE_PASSPHRASE": "several words", "AGE_PASSPHRASE_WORK_FACTOR": "10"}


@pytest.mark.parametrize("armor", [[], ["-a"]], ids=["binary", "armor"])
@pytest.mark.parametrize("post_quantum", [False, True], ids=["X25519", "mlkem768x25519"])
def test_both_ways_at_every_edge(pkx, post_quantum, armor):
    recipient = age_key("id", post_quantum)
    for size in SIZES:
        message = noise(size)
        write("m", message)
        for source in ("m", "-"):
            ours = pkx("encrypt", "-r", recipient, *armor, source, data=message).stdout
            assert run("age", "-d", "-i", "id", data=ours) == message
        theirs = write("m.age", run("age", "-r", recipient, *armor, data=message))
        assert len(read(theirs)) == len(ours)
        assert pkx("decrypt", "-i", "id", theirs).stdout == message
        assert pkx("decrypt", "-i", "id", data=read(theirs)).stdout == message


def test_a_default_key_is_an_age_recipient(pkx):
    recipient = pkx("pubkey", "--age", "alice.key").stdout.decode().strip()
    assert (
        pkx("decrypt", "-i", "alice.key", data=run("age", "-r", recipient, data=b"hi")).stdout
        == b"hi"
    )
    colleague = age_key("id", post_quantum=True)
    done = pkx("encrypt", "-r", "alice.pub", "-r", recipient, "-r", colleague, data=b"hi")
    assert (run("age", "-d", "-i", "id", data=done.stdout), done.stderr) == (b"hi", "")
    facts = pkx.json("inspect", "--json", "-i", "alice.key", data=done.stdout)
    assert (facts["format"], facts["quantum_resistant"]) == ("age", True)
    assert facts["recipients"] == [{"scheme": "mlkem768x25519"}] * 3


def test_every_kind_of_key_rides_in_both_containers(pkx):
    pkx("keygen", "-s", "cs", "-o", "old")
    alice = pkx("pubkey", "--age", "alice.pub").stdout.decode().strip()
    recipients = ["-r", age_key("id"), "-r", alice, "-r", "bob.pub", "-r", "old.pub"]
    for chosen, expected in ([[], "age"], [["--format", "json"], "json"]):
        done = pkx("encrypt", *recipients, *chosen, data=b"hi")
        assert done.stderr.count("\n") == done.stderr.count("not quantum-resistant") == 1
        facts = pkx.json("inspect", "--json", data=done.stdout)
        assert (facts["format"], facts["quantum_resistant"]) == (expected, False)
        for key in ("id", "alice.key", "bob.key", "old.key"):
            assert pkx("decrypt", "-i", key, data=done.stdout).stdout == b"hi"
    assert (
        run("age", "-d", "-i", "id", data=pkx("encrypt", *recipients, data=b"hi").stdout) == b"hi"
    )


def test_passphrases_both_ways(pkx):
    phrase = ["--passphrase-file", write("phrase", PHRASE["AGE_PASSPHRASE"])]
    ours = pkx("encrypt", "--format", "age", *phrase, data=b"hi").stdout
    assert run("age", "-d", "-j", "batchpass", data=ours, **PHRASE) == b"hi"
    theirs = run("age", "-e", "-j", "batchpass", data=b"hi", **PHRASE)
    assert pkx("decrypt", *phrase, data=theirs).stdout == b"hi"
    wrong = ["--passphrase-file", write("wrong", "other")]
    pkx.refuses(3, "passphrase does not open", "decrypt", *wrong, data=theirs)
    pkx.refuses(4, "2^22", "decrypt", *phrase, data=theirs.replace(b" 10\n", b" 23\n", 1))
    pkx.refuses(2, "no other recipient", "encrypt", "-r", age_key("id"), *phrase, "--allow-weak")


def test_identity_files_as_people_keep_them(pkx):
    recipients = [
        age_key("one", post_quantum=True),
        age_key("two", post_quantum=True),
        age_key("three"),
    ]
    text = b"".join(map(read, ("one", "two", "three"))).decode()
    write("plain", "\ufeff" + textwrap.indent(text, "  ").replace("\n", "\r\n")).chmod(0o600)
    write("locked", run("age", "-e", "-a", "-j", "batchpass", data=text.encode(), **PHRASE))
    phrase = ["--passphrase-file", write("phrase", PHRASE["AGE_PASSPHRASE"])]
    for name in ("plain", "locked"):
        assert pkx("pubkey", name, *phrase).stdout.decode().split() == recipients
        for recipient in recipients:
            sealed = run("age", "-r", recipient, data=b"hi")
            done = pkx("decrypt", "-i", name, *phrase, data=sealed)
            assert (done.stdout, done.stderr) == (b"hi", "")
    wrong = ["--passphrase-file", write("wrong", "other")]
    pkx.refuses(3, "the key locked", "decrypt", "-i", "locked", *wrong, data=sealed)
    assert pkx("decrypt", "-i", "locked", "-i", "three", data=sealed).stdout == b"hi"


def test_an_unusable_line_is_named_and_a_secret_is_never_shown(pkx):
    recipient = age_key("id")
    secret = read("id").decode().split()[-1]
    for code, line in ((4, recipient[:-1]), (4, recipient.upper()), (4, "bob"), (2, secret)):
        done = pkx.refuses(
            code, "line 3", "encrypt", "-R", write("list", f"{recipient}\n\n{line}\n")
        )
        assert secret not in done.stderr
    for slip in (["encrypt", "-r"], ["encrypt", "-R"], ["decrypt", "-i"], ["pubkey"], ["inspect"]):
        for key, part in ((secret, secret), (read("alice.key").decode(), '"key"')):
            assert part not in pkx.refuses(2, "secret key", *slip, key).stderr
    for line in (recipient, pkx("pubkey", "--line", "alice.pub").stdout.decode().strip()):
        pkx.refuses(2, "several lines", "encrypt", "-r", f"{line} # a\n{recipient} # b")
    halves = [pkx("pubkey", "--ssh", f"{name}.pub").stdout.strip() for name in ("alice", "bob")]
    joined = b" a@b".join(halves)
    for line in (joined, joined.replace(b" ", b"\t")):
        pkx.refuses(4, "two SSH keys", "encrypt", "-R", write("joined", line))
    write("typo", f"{secret}\n{secret[:-1]}\n").chmod(0o600)
    assert secret[:-1] not in pkx.refuses(4, "line 2", "decrypt", "-i", "typo").stderr
    pkx.refuses(2, "it is a public key", "decrypt", "-i", write("pub", recipient))


@pytest.mark.parametrize("zone", ["UTC", "Asia/Tokyo"])
@pytest.mark.parametrize("post_quantum", ["false", "true"])
def test_force_never_replaces_an_age_key(pkx, zone, post_quantum):
    run("age-keygen", f"-pq={post_quantum}", "-o", "id", TZ=zone)
    lock = ["age", "-e", "-j", "batchpass"]
    write("locked", run(*lock, "id", **PHRASE))
    write("armored", run(*lock, "-a", data=read("id").splitlines(True)[-1], **PHRASE))
    before = folder_state()
    replace = ["encrypt", "-r", "alice.pub", "--force", "-o"]
    for name in ("id", "locked", "armored"):
        pkx.refuses(2, "secret key", *replace, name, data=b"hi")
    assert folder_state() == before
    pkx(*replace, write("data", run(*lock, data=b"other data", **PHRASE)), data=b"hi")


def test_ranges_checks_and_batches(pkx):
    recipient = age_key("id")
    message = noise(MIB)
    write("a", message)
    write("b", "small")
    pkx("encrypt", "-r", recipient, "--batch", "a", "b")
    pkx("decrypt", "-i", "id", "--batch", "-o", "out", "a.age", "b.age")
    assert [read(f"out/{name}") for name in sorted(os.listdir("out"))] == [message, b"small"]
    sealed = bytearray(read("a.age"))
    sealed[1000] ^= 1
    write("a.age", sealed)
    for offset, length in ((65536, 1), (500_000, 300_000), (MIB - 65536, 65536), (MIB, 5)):
        done = pkx("decrypt", "-i", "id", "--range", f"{offset}:{length}", "a.age")
        assert done.stdout == message[offset : offset + length]
    pkx.refuses(4, "1 of 2", "decrypt", "-i", "id", "--check", "--batch", "a.age", "b.age")


@pytest.mark.parametrize("size", [0, 64 * KIB, 256 * KIB, 300_000])
def test_rekey_moves_a_file_between_the_containers(pkx, size):
    recipient = age_key("id")
    write("f", run("age", "-r", recipient, data=noise(size)))

    def format_after(*arguments):
        pkx("rekey", *arguments, "f")
        return pkx.json("inspect", "--json", "f")["format"]

    pkx.refuses(2, "--force", "rekey", "-i", "id", "-r", "alice.pub", "f")
    assert format_after("-i", "id", "-r", "alice.pub", "--force") == "age"
    assert format_after("-i", "alice.key", "-r", "alice.pub", "--format", "binary") == "binary"
    assert format_after("-i", "alice.key", "-r", "alice.pub", "-r", recipient) == "age"
    assert run("age", "-d", "-i", "id", "f") == noise(size)


def test_headers_past_a_limit_are_refused(pkx):
    start = b"age-encryption.org/v1\n"
    for header, words in (
        (start + b"-> x\n\n" * 2000, "1,024"),
        (start + b"-> x\n" + (b"A" * 64 + b"\n") * 300_000, "16 MiB"),
        (start + b"-> " + b"x" * (17 * MIB), "16 MiB"),
        (start + b"-> x" + b" y" * 200 + b"\n\n", "128 arguments"),
    ):
        pkx.refuses(4, words, "decrypt", "-i", "alice.key", data=header)
