"""Encrypting and decrypting: schemes, recipients, formats, pipes and the payload."""

import os
import subprocess
import time

import pytest
import reference_reader
from cryptography.cobblestone import Cobblestone256Decryptor, Cobblestone256Encryptor
from support import BINARY, IS_PLAIN_POSIX, KIB, MIB, Frame, noise, read, shell, write

pytestmark = pytest.mark.usefixtures("keys")

# A chunk, a batch, the part written through the page cache, and the first direct block.
EDGES = [16 * KIB, 256 * KIB, 2 * MIB, 6 * MIB]


@pytest.mark.parametrize("size", [0, 1, *(edge + d for edge in EDGES for d in (-1, 0, 1))])
def test_files_and_pipes_round_trip(pkx, size):
    message = noise(size)
    write("m", message)
    pkx("encrypt", "-r", "alice.pub", "-o", "m.pkx", "m")
    assert pkx("decrypt", "-i", "alice.key", data=read("m.pkx")).stdout == message
    write("piped.pkx", pkx("encrypt", "-r", "alice.pub", data=message).stdout)
    pkx("decrypt", "-i", "alice.key", "-o", "back", "piped.pkx")
    assert read("back") == message


@pytest.mark.parametrize("spelling", ["binary", "json", "armor"])
def test_pipes_that_deliver_short_reads(pkx, spelling):
    def dribble(arguments, data):
        with open("out", "wb") as out:
            child = subprocess.Popen([BINARY, *arguments], stdin=subprocess.PIPE, stdout=out)
            at = 0
            for step in [1, 2, 3, 5, 11, 97, 4093, 16385, 70001, len(data)]:
                child.stdin.write(data[at : at + step])
                child.stdin.flush()
                at += step
                time.sleep(0.005)
            child.stdin.close()
            assert child.wait() == 0
        return read("out")

    message = noise(600 * KIB)
    sealed = dribble(["encrypt", "-r", "alice.pub", "--format", spelling], message)
    assert dribble(["decrypt", "-i", "alice.key"], sealed) == message


def test_mixed_recipients_and_several_keys(pkx):
    schemes = [
        "hashed-elgamal:2048x8",
        "smes:7",
        "cs-smes:9",
        "short-cs:ffdhe2048",
        "elgamal:t30-q128",
    ]
    recipients = []
    for n, scheme in enumerate(schemes):
        pkx("keygen", "-s", scheme, "-o", f"k{n}", "--allow-weak")
        recipients += ["-r", f"k{n}.pub"]
    sealed = pkx("encrypt", *recipients, "-r", "alice.pub", "--allow-weak", data=b"hi").stdout
    listed = [
        stanza["scheme"] for stanza in pkx.json("inspect", "--json", data=sealed)["recipients"]
    ]
    assert listed == [*schemes, "xwing"]
    for n in range(len(schemes)):
        assert pkx("decrypt", "-i", "bob.key", "-i", f"k{n}.key", data=sealed).stdout == b"hi"
    pkx.refuses(3, "no given key opens it", "decrypt", "-i", "bob.key", data=sealed)


@pytest.mark.parametrize("size", [0, 16 * KIB, 700 * KIB + 1])
def test_another_cobblestone_agrees_both_ways(pkx, size):
    message = noise(size)
    sealed = pkx("encrypt", "-r", "alice.pub", data=message).stdout
    facts = pkx.json("inspect", "--json", "-i", "alice.key", "--show-file-key", data=sealed)
    key, context = bytes.fromhex(facts["file_key"]), bytes.fromhex(facts["payload_context"])
    header, payload = sealed[: facts["payload_offset"]], sealed[facts["payload_offset"] :]

    reader = Cobblestone256Decryptor(key, context)
    assert reader.update(payload) + reader.finalize() == message
    writer = Cobblestone256Encryptor(key, context)
    theirs = writer.update(message[::-1]) + writer.finalize()
    assert pkx("decrypt", "-i", "alice.key", data=header + theirs).stdout == message[::-1]


def test_every_byte_of_a_ciphertext_is_protected(pkx):
    pkx("keygen", "-s", "cs", "-o", "small")
    sealed = pkx("encrypt", "-r", "small.pub", data=b"attack at dawn").stdout
    changed = [sealed + b"\0"]
    for at in range(len(sealed)):
        before, after = sealed[:at], sealed[at + 1 :]
        flipped = bytes([sealed[at] ^ 1 << at % 8])
        changed += [before + flipped + after, before + after, before + b"x" + sealed[at:], before]
    names = [write(f"{n}.pkx", data) for n, data in enumerate(changed)]
    done = pkx("decrypt", "-i", "small.key", "--batch", "-o", "out", *names, code=4)
    assert f"{len(names)} of {len(names)} files failed" in done.stderr
    assert "opens it" not in done.stderr
    assert os.listdir("out") == []


def test_an_altered_header_with_a_good_checksum_is_caught(pkx):
    sealed = pkx("encrypt", "-r", "alice.pub", "-r", "bob.pub", data=b"hi").stdout
    frame = Frame.decode("ciphertext", sealed)
    assert frame.encode() == sealed
    frame.body = frame.body[:-1] + bytes([frame.body[-1] ^ 1])
    pkx.refuses(4, "altered", "decrypt", "-i", "alice.key", data=frame.encode())


def test_damage_gives_its_offset_and_owns_up_to_partial_output(pkx):
    message = noise(MIB)
    sealed = bytearray(pkx("encrypt", "-r", "alice.pub", data=message).stdout)
    chunk = pkx.json("inspect", "--json", data=sealed)["payload_offset"] + 56 + 40 * (16 * KIB + 16)
    sealed[chunk + 9] ^= 1
    done = pkx.refuses(4, f"offset {chunk}", "decrypt", "-i", "alice.key", data=sealed)
    assert "incomplete" in done.stderr
    assert len(done.stdout) == 40 * 16 * KIB
    assert message.startswith(done.stdout)
    assert (
        "incomplete" not in pkx("decrypt", "-i", "alice.key", "-o", "x", data=sealed, code=4).stderr
    )


def test_check_authenticates_and_writes_nothing(pkx):
    sealed = pkx("encrypt", "-r", "alice.pub", data=noise(MIB)).stdout
    assert pkx("decrypt", "-i", "alice.key", "--check", data=sealed).stdout == b""
    pkx("decrypt", "-i", "alice.key", "--check", data=sealed[:-1], code=4)


def test_a_range_reads_only_its_chunks(pkx):
    message = noise(MIB)
    sealed = bytearray(pkx("encrypt", "-r", "alice.pub", data=message).stdout)
    armored = pkx("convert", "-a", data=sealed).stdout
    sealed[2000] ^= 1
    sealed[-1] ^= 1
    write("m.pkx", sealed)
    wanted = ["decrypt", "-i", "alice.key", "--range"]
    assert pkx(*wanted, "500000:20000", "m.pkx").stdout == message[500000:520000]
    assert pkx(*wanted, "1048570:", data=armored).stdout == message[1048570:]
    pkx(*wanted, "0:1", "m.pkx", code=4)
    pkx.refuses(2, "past the end", *wanted, "2000000:1", data=armored)
    for bad in ("5", "a:b", "1:-1", ":", "1:99999999999999999999"):
        pkx.refuses(2, "OFFSET:LENGTH", *wanted, bad, "m.pkx")


def test_convert_is_lossless_and_json_survives_jq(pkx):
    sealed = pkx("encrypt", "-r", "alice.pub", data=noise(70000)).stdout
    write("m.json", pkx("convert", "--format", "json", data=sealed).stdout)
    armored = pkx("convert", "-a", data=shell("jq -S . m.json").stdout).stdout
    assert armored.startswith(b"-----BEGIN PKX CIPHERTEXT-----\n")
    assert pkx("convert", "--format", "binary", data=armored).stdout == sealed
    pkx.refuses(4, "second", "decrypt", "-i", "alice.key", data=armored * 2)


def test_json_with_escapes_and_a_decoy_payload(pkx):
    text = pkx("encrypt", "-r", "alice.pub", "--format", "json", data=noise(5000)).stdout
    for spelled in (text.replace(b"/", b"\\/"), b'{"note": {"payload": "AAAA"},' + text[1:]):
        assert pkx("decrypt", "-i", "alice.key", data=spelled).stdout == noise(5000)


def test_results_do_not_depend_on_the_threads_granted(pkx, monkeypatch):
    message = noise(3 * MIB)
    write("m", message)
    monkeypatch.setenv("OMP_THREAD_LIMIT", "1")
    pkx("encrypt", "-r", "alice.pub", "--threads", 8, "-o", "m.pkx", "m")
    monkeypatch.delenv("OMP_THREAD_LIMIT")
    assert pkx("decrypt", "-i", "alice.key", "--threads", 64, "m.pkx").stdout == message


def test_a_reported_size_is_only_a_hint(pkx):
    sealed = pkx("encrypt", "-r", "alice.pub", "/proc/version").stdout
    assert pkx("decrypt", "-i", "alice.key", data=sealed).stdout == read("/proc/version")


def test_inherited_files_are_used_from_where_they_stand():
    write("m", "skip\nkeep\n")
    shell("{ read -r _; pkx encrypt -r alice.pub -o m.pkx; } < m")
    shell("echo first > log; pkx decrypt -i alice.key -o /dev/stdout m.pkx >> log")
    assert read("log") == b"first\nkeep\n"


def test_batch_goes_on_past_a_bad_file(pkx):
    names = ["a", "with space", "[x,y]", "-dash", "big"]
    for n, name in enumerate(names):
        write(name, noise(3 * MIB if name == "big" else n, n))
    pkx.refuses(2, "--batch", "encrypt", "-r", "alice.pub", "a", "big")
    pkx.refuses(1, "missing", "encrypt", "-r", "alice.pub", "--batch", "--", "missing", *names)
    write("bad.pkx", "junk")
    sealed = ["bad.pkx", *(name + ".pkx" for name in names)]
    pkx.refuses(4, "1 of 6", "decrypt", "-i", "alice.key", "--batch", "-o", "out", "--", *sealed)
    assert {name: read(f"out/{name}") for name in os.listdir("out")} == {n: read(n) for n in names}


def test_batch_never_lets_one_file_replace_another(pkx):
    shell("mkdir x y; echo 1 > x/f; echo 2 > y/f; echo 3 > g; echo 4 > g.pkx")
    batch = ["encrypt", "-r", "alice.pub", "--batch", "--force"]
    pkx.refuses(2, "also goes to", *batch, "-o", "out", "x/f", "y/f")
    assert pkx("decrypt", "-i", "alice.key", "out/f.pkx").stdout == b"1\n"
    pkx.refuses(2, "also an input", *batch, "g", "g.pkx")
    assert read("g.pkx") == b"4\n"


def test_rekey_changes_the_file_key_and_the_recipients(pkx):
    message = noise(MIB + 1)
    pkx("encrypt", "-r", "alice.pub", "-a", "-o", "m.pkx", data=message)
    os.chmod("m.pkx", 0o640)
    show = ["inspect", "--json", "--show-file-key", "m.pkx", "-i"]
    before = pkx.json(*show, "alice.key")
    pkx.refuses(2, "--force", "rekey", "-i", "alice.key", "-r", "bob.pub", "m.pkx")
    pkx("rekey", "-i", "alice.key", "-r", "bob.pub", "-o", "copy.pkx", "m.pkx")
    assert pkx.json(*show, "alice.key") == before

    os.symlink("m.pkx", "link")
    pkx("rekey", "-i", "alice.key", "-r", "bob.pub", "--force", "link")
    after = pkx.json(*show, "bob.key")
    assert after["file_key"] != before["file_key"]
    # The POSIX layer cannot see Linux's ACLs, so it cannot know that the group's rights are safe.
    kept = 0o600 if IS_PLAIN_POSIX else 0o640
    assert (after["format"], os.stat("m.pkx").st_mode & 0o777) == ("armor", kept)
    assert pkx("decrypt", "-i", "bob.key", "m.pkx").stdout == message
    pkx("decrypt", "-i", "alice.key", "m.pkx", code=3)


def test_rekey_refuses_what_it_cannot_do_safely(pkx):
    pkx("encrypt", "-r", "alice.pub", "-o", "m.pkx", data=noise(MIB))
    rekey = ["rekey", "-i", "alice.key", "-r", "alice.pub", "--force"]
    pkx.refuses(2, "no new recipient", "rekey", "-i", "alice.key", "m.pkx")
    pkx.refuses(2, "also an input", *rekey, "-o", "m.pkx", "m.pkx")
    cut = write("cut.pkx", read("m.pkx")[:-5])
    pkx(*rekey, cut, code=4)
    assert read(cut) == read("m.pkx")[:-5]
    os.link("m.pkx", "twin")
    pkx.refuses(2, "hard links", *rekey, "m.pkx")


@pytest.mark.parametrize("scheme", ["xwing", "ed25519", "elgamal", "elgamal:t30-q128"])
def test_signatures(pkx, scheme):
    for name in ("signer", "other"):
        pkx("keygen", "-s", scheme, "-o", name)
    message = noise(MIB)
    write("m", message)
    pkx("sign", "-i", "signer.key", "-o", "m.sig", data=message)
    verify = ["verify", "--signature", "m.sig", "-r"]
    pkx(*verify, "signer.pub", "m")
    for changed in (message + b"\0", message[:-1], b"\0" + message[1:]):
        pkx.refuses(4, "does not match", *verify, "signer.pub", data=changed)
    pkx.refuses(4, "not by the given key", *verify, "other.pub", "m")
    pkx("keygen", "-s", "cs", "-o", "sealer")
    pkx.refuses(2, "cannot be used to sign", "sign", "-i", "sealer.key", "m")


@pytest.mark.parametrize("size", [0, 16 * KIB, 40000])
def test_a_reader_written_from_the_format_document(pkx, size):
    pkx("keygen", "-s", "elgamal", "-o", "other")
    pkx("keygen", "-s", "cs", "-o", "carol")
    recipients = ["-r", "other.pub", "-r", "alice.pub", "-r", "carol.pub"]
    sealed = pkx("encrypt", *recipients, data=noise(size)).stdout
    assert reference_reader.decrypt(read("carol.key"), sealed) == noise(size)
