"""Pipes that pause, stay open or carry damage, and lists of recipients that are costly."""

import os
import select
import subprocess

import pytest
from support import BINARY, KIB, MIB, noise, read, shell, write

pytestmark = pytest.mark.usefixtures("keys")
FORMATS = {
    "binary": ["--format", "binary"],
    "armor": ["-a"],
    "age": ["--format", "age"],
    "age armor": ["--format", "age", "-a"],
}


def start(*arguments, **options):
    options.setdefault("stdout", subprocess.PIPE)
    return subprocess.Popen([BINARY, *arguments], stdin=subprocess.PIPE, bufsize=0, **options)


def take(stream, size):
    data = b""
    while len(data) < size:
        assert select.select([stream], [], [], 60)[0], f"only {len(data)} bytes came"
        data += os.read(stream.fileno(), size - len(data))
    return data


@pytest.mark.parametrize("spelling", FORMATS)
@pytest.mark.parametrize("piped", [False, True])
def test_every_chunk_before_damage_is_released(pkx, spelling, piped):
    message = noise(200_000)
    sealed = bytearray(pkx("encrypt", "-r", "alice.pub", *FORMATS[spelling], data=message).stdout)
    sealed[-100] = ord("!") if sealed[-100] != ord("!") else 0
    source = "-" if piped else write("m.pkx", sealed)
    done = pkx("decrypt", "-i", "alice.key", source, data=sealed, code=4)
    assert done.stdout == message[:196_608]


@pytest.mark.parametrize("spelling", FORMATS)
def test_whole_chunks_pass_through_while_the_input_pauses(spelling):
    sealer = start("encrypt", "-r", "alice.pub", *FORMATS[spelling])
    opener = subprocess.Popen(
        [BINARY, "decrypt", "-i", "alice.key"], stdin=sealer.stdout, stdout=subprocess.PIPE
    )
    # Armor holds back part of a line, and age a chunk, until more follows.
    chunk = (64 if "age" in spelling else 16) * KIB
    message = noise(2 * chunk + 100)
    sealer.stdin.write(message)
    arrived = take(opener.stdout, (2 if spelling == "binary" else 1) * chunk)
    sealer.stdin.close()
    assert arrived + opener.stdout.read() == message
    assert (sealer.wait(), opener.wait()) == (0, 0)


@pytest.mark.parametrize("spelling", ["binary", "armor", "armor with a stray dash"])
def test_damage_ends_decrypt_although_its_input_stays_open(pkx, spelling):
    sealed = bytearray(pkx("encrypt", "-r", "alice.pub", data=noise(2 * MIB)).stdout)
    sealed[MIB + 10 * KIB] ^= 1
    cut = bytes(sealed[: MIB + 300 * KIB])
    if spelling != "binary":
        cut = pkx("convert", "-a", data=cut).stdout.rpartition(b"-----END")[0]
    if "dash" in spelling:
        cut = cut[:50_000] + b"-" + cut[50_000:50_005]
    write("cut", cut)
    for _ in range(5):
        reader, writer = os.pipe()
        feeder = subprocess.Popen(["cat", "cut"], stdout=writer)
        pkx("decrypt", "-i", "alice.key", "--threads", 4, stdin=reader, code=4, timeout=60)
        os.close(reader)
        os.close(writer)
        feeder.wait()


@pytest.mark.parametrize("spelling", ["binary", "age"])
def test_an_input_that_shrinks_leaves_no_whole_file_in_a_pipe(pkx, spelling):
    write("m", noise(16 * MIB))
    child = start("encrypt", "-r", "alice.pub", "--threads", "2", *FORMATS[spelling], "m")
    sealed = take(child.stdout, 100)
    os.truncate("m", 8 * MIB + 5)
    sealed += child.communicate()[0]
    assert child.returncode == 1
    pkx("decrypt", "-i", "alice.key", "--check", data=sealed, code=4)


def test_inspect_tries_the_key_that_it_is_given(pkx):
    sealed = pkx("encrypt", "-r", "alice.pub").stdout
    facts = pkx.json("inspect", "--json", "-i", "alice.key", data=sealed)
    assert (facts["opens"], "file_key" in facts) == (True, False)
    pkx.refuses(3, "no given key", "inspect", "-i", "bob.key", data=sealed)
    pkx.refuses(1, "missing.key", "inspect", "-i", "missing.key", data=sealed)
    pkx.refuses(4, "not an encrypted file", "inspect", "-i", "alice.key", "alice.pub")


@pytest.mark.skipif("PKX_SANITIZED" in os.environ, reason="a sanitizer uses memory of its own")
def test_large_keys_are_held_one_at_a_time(pkx):
    for n in range(6):
        pkx("keygen", "-s", "cs-smes", "-o", f"k{n}")
    shell("echo 1 > a; echo 2 > b")
    listed = " ".join(f"-r k{n}.pub" for n in range(6))
    shell(f"/usr/bin/time -f %M -o peak pkx encrypt {listed} --batch a b")
    assert int(read("peak")) < 32 * 1024
    assert pkx("decrypt", "-i", "k0.key", "a.pkx").stdout == b"1\n"
    assert pkx("decrypt", "-i", "k5.key", "b.pkx").stdout == b"2\n"
