"""Each limit, just below it and far above it, under a cap on memory and processor time."""

import json
import os
import resource
import struct

import pytest
from support import MIB, ROOT, Frame, blob, read, shell, write

pytestmark = pytest.mark.usefixtures("keys")
SANITIZED = "PKX_SANITIZED" in os.environ
DECRYPT = ["decrypt", "-i", "alice.key"]


def capped(mebibytes, seconds):
    def apply():
        if not SANITIZED:
            resource.setrlimit(resource.RLIMIT_DATA, (mebibytes * MIB,) * 2)
            resource.setrlimit(resource.RLIMIT_CPU, (seconds,) * 2)

    return {"preexec_fn": apply, "env": os.environ | {"OMP_NUM_THREADS": "2"}}


QUICK = (64, 2)


def stanza(scheme, *wraps):
    body = b"".join(blob(encapsulation) + blob(bytes(48)) for encapsulation in wraps)
    return blob(scheme.encode()) + struct.pack("<I", len(wraps)) + body


def with_stanzas(sealed, extra):
    """The file with more stanzas before its own. That breaks the commitment, but not the header."""
    frame = Frame.decode("ciphertext", sealed)
    frame.body = struct.pack("<I", 1 + len(extra)) + b"".join(extra) + frame.body[4:]
    return frame.encode()


@pytest.fixture
def sealed(pkx, keys):
    return pkx("encrypt", "-r", "alice.pub", data=b"hi").stdout


def test_recipients(pkx):
    # A key of cs:ristretto255 is four elements, and any four make a valid key.
    for name in ("one", "two"):
        pkx("keygen", "-s", "cs", "--format", "binary", "-o", name)
    frames = [Frame.decode("public-key", read(f"{name}.pub")) for name in ("one", "two")]
    elements = [frame.body[at : at + 32] for frame in frames for at in range(0, 128, 32)]
    lines = []
    for n in range(1025):
        frames[0].body = b"".join(elements[n >> shift & 7] for shift in (0, 3, 6, 9))
        lines.append(frames[0].line())
    write("most", "\n".join(lines[:1023]))
    write("more", "\n".join(lines))
    file = pkx("encrypt", "-R", "most", "-r", "two.pub", data=b"hi", **capped(64, 10)).stdout
    assert len(pkx.json("inspect", "--json", data=file)["recipients"]) == 1024
    as_json = pkx("convert", "--format", "json", data=file).stdout
    assert pkx("decrypt", "-i", "two.key", data=as_json, **capped(64, 10)).stdout == b"hi"
    pkx.refuses(4, "1,024", "encrypt", "-R", "more", **capped(*QUICK))


def test_stanzas_in_a_header(pkx, sealed):
    many = with_stanzas(sealed, [stanza("x")] * 500_000)
    pkx.refuses(4, "1,024", *DECRYPT, data=many, **capped(*QUICK))
    pkx.refuses(4, "limit", "inspect", data=many, **capped(*QUICK))


def test_the_costliest_scheme_allows_few_stanzas(pkx, sealed):
    name = "hashed-elgamal:15360x1"
    key = ROOT / "tests/data/format-1/files/hashed-elgamal-15360x1.key"
    for count, code, words in ((2, 3, "no given key"), (129, 4, "128"), (1023, 4, "128")):
        file = with_stanzas(sealed, [stanza(name, b"\2" * 1919 + b"\0")] * count)
        pkx.refuses(code, words, "decrypt", "-i", key, data=file, **capped(64, 10))


def test_header_size(pkx, sealed):
    below = with_stanzas(sealed, [stanza("x", bytes(16 * MIB - 2000))])
    pkx("inspect", data=below, **capped(128, 4))
    start = sealed[:14] + b"cobblestone-256"
    for size in (16 * MIB + 1, 2**32 - 1):
        pkx.refuses(4, "16 MiB", *DECRYPT, data=start + struct.pack("<I", size), **capped(*QUICK))


def test_key_file_size(pkx):
    write("padded", read("alice.pub").ljust(64 * MIB))
    pkx("encrypt", "-r", "padded", **capped(256, 5))
    os.truncate("padded", 1 << 36)
    for flag in ("-r", "-R"):
        pkx.refuses(4, "64 MiB", "encrypt", flag, "padded", **capped(*QUICK))
    assert b"64 MiB" in shell("pkx encrypt -r <(echo {; yes)", code=4).stderr


def test_a_damaged_length_claims_no_memory(pkx):
    transcript = read(ROOT / "tests/data/format-1/tally/ristretto255.transcript")
    frame = Frame.decode("", pkx("convert", "--format", "binary", data=transcript).stdout)
    damaged = frame.start + blob(frame.scheme) + struct.pack("<I", 1000 * MIB) + frame.body
    pkx.refuses(4, "cut short", "inspect", write("damaged", damaged), **capped(*QUICK))
    pkx.refuses(4, "cut short", "inspect", data=damaged, **capped(*QUICK))


def test_a_false_count_of_agreed_keys_claims_no_memory(pkx):
    frozen = ROOT / "tests/data/format-1/agree"
    stored = pkx("convert", "--format", "binary", frozen / "ristretto255.msg").stdout
    frame = Frame.decode("key-agreement", stored)
    frame.body = frame.body[:32] + struct.pack("<I", 1_000_000) + frame.body[36:]
    receive = ["agree", "receive", "-i", frozen / "ristretto255.key"]
    pkx.refuses(4, "cut short", *receive, data=frame.encode(), **capped(16, 2))


def test_json_plaintext(pkx):
    write("m", bytes(64 * MIB))
    as_json = ["encrypt", "-r", "alice.pub", "--format", "json"]
    pkx(*as_json, "-o", "m.json", "m", **capped(256, 10))
    assert pkx(*DECRYPT, "m.json", **capped(256, 10)).stdout == read("m")
    assert pkx.refuses(4, "64 MiB", *as_json, data=bytes(64 * MIB + 1)).stdout == b""
    pkx.refuses(4, "64 MiB", *as_json, "/dev/zero", **capped(256, 5))
    os.truncate("m", 1 << 36)
    pkx.refuses(4, "64 MiB", *as_json, "m", **capped(*QUICK))


def test_json_shape(pkx):
    key = json.loads(read("alice.pub"))

    def with_note(text):
        return (json.dumps(key)[:-1] + ', "note": ' + text + "}").encode()

    pkx("inspect", data=with_note("[" * 31 + "]" * 31))
    for bomb, words in (
        ("[" * 32 + "]" * 32, "32 levels"),
        ("[" * 5_000_000, "32 levels"),
        ("[" + "0," * 3_000_000, "values"),
        ("[" + "{}," * 2_000_000, "records"),
        ("{" + "".join(f'"{n}":0,' for n in range(500_000)), "fields"),
    ):
        pkx.refuses(4, words, "inspect", data=with_note(bomb), **capped(128, 4))


@pytest.mark.parametrize(
    ("memory_kib", "passes", "code", "words"),
    [
        (8, 16, 3, "passphrase does not open"),
        (2 * MIB, 1, 1, "needs 2048 MiB"),
        (2 * MIB + 1, 1, 4, "2 GiB"),
        (2**32 - 1, 1, 4, "2 GiB"),
        (8, 17, 4, "16 passes"),
        (8, 0, 4, "invalid"),
    ],
)
def test_argon2id_cost(pkx, sealed, memory_kib, passes, code, words):
    if SANITIZED and code == 1:
        pytest.skip("a sanitizer cannot run under a cap on memory")
    cost = struct.pack("<II", memory_kib, passes) + blob(bytes(16))
    file = with_stanzas(sealed, [stanza("argon2id", cost)])
    phrase = ["--passphrase-file", write("phrase", "words")]
    pkx.refuses(code, words, "decrypt", *phrase, data=file, **capped(*QUICK))


@pytest.mark.skipif(SANITIZED, reason="a sanitizer uses memory of its own")
@pytest.mark.parametrize("flags", ["", "-a"])
def test_streams_take_constant_memory(flags):
    timed = "/usr/bin/time -f %M -o"
    shell(
        f"head -c 300M /dev/zero | {timed} a pkx encrypt {flags} -r alice.pub"
        f" | {timed} b pkx decrypt -i alice.key -o out"
    )
    assert os.path.getsize("out") == 300 * MIB
    assert max(int(read("a")), int(read("b"))) < 32 * 1024
