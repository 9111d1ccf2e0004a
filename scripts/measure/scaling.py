"""Each command at a usual size and at ten times that, beside its floor."""

import base64
import importlib
import json
import random
import struct
import sys
from collections.abc import Callable
from pathlib import Path

from .tools import MIB, ROOT, digits, duration, medians, once, peak_mib, race, setting, sh, table

# The tests know how to put a frame together.
sys.path.append(str(ROOT / "tests/cli"))
support = importlib.import_module("support")
blob = support.blob

ENCRYPT = "pkx encrypt -r k.pub"
DECRYPT = "pkx decrypt -i k.key"
# Sets a job up at some size. Returns its command and its floor, as a command or in seconds.
Job = Callable[[int], tuple[str, str | float]]


def data(mebibytes: int) -> None:
    sh(f"[ -e m{mebibytes} ] || head -c {mebibytes}M /dev/urandom > m{mebibytes}")
    sh(f"ln -f m{mebibytes} m")


def copying(name: str) -> str:
    return f"dd if={name} of=out bs=4M oflag=direct conv=fsync status=none"


def on_both_cores(count: float, scheme: str, op: str) -> float:
    return count * max(medians(f"{scheme} --op {op} --threads 1").values()) / 2


def encrypt(spelling: str) -> Job:
    def job(size: int) -> tuple[str, str]:
        data(size)
        sh(f"{ENCRYPT} --format {spelling} m > c")
        return f"{ENCRYPT} --format {spelling} -o out m", copying("c")

    return job


def read(spelling: str, command: str) -> Job:
    def job(size: int) -> tuple[str, str]:
        encrypt(spelling)(size)
        return f"{command} -o out c", copying("c")

    return job


def through_pipes(size: int) -> tuple[str, str]:
    data(size)
    return f"cat m | {ENCRYPT} | cat", "cat m | cat | cat"


def sign(size: int) -> tuple[str, str]:
    data(size)
    return "pkx sign -i signer.key m", "openssl dgst -sha256 m"


def to_recipients(count: int) -> tuple[str, float]:
    sh(f"head -n {count} lines > list")
    return "pkx encrypt -R list small", on_both_cores(count, "xwing", "wrap")


def as_last_recipient(count: int) -> tuple[str, float]:
    sh(f"head -n {count} lines | pkx encrypt -R - small > c")
    return f"pkx decrypt -i r{count}.key c", on_both_cores(count, "xwing", "decap")


def batch(count: int) -> tuple[str, str]:
    sh(f"rm -rf many; mkdir many; head -c {4 * count}K /dev/urandom | split -a 4 -b 4K - many/")
    return f"{ENCRYPT} -q --batch -o out many/*", "cp -r many out && sync out out/*"


def wide_table(columns: int) -> tuple[str, str]:
    generator = random.Random(columns)
    lines = [[f"c{n}" for n in range(columns)]]
    lines += [[f"{generator.uniform(-999, 999):.2f}" for _ in range(columns)] for _ in range(1000)]
    Path("wide.csv").write_text("".join(",".join(line) + "\n" for line in lines))
    sh("pkx calc encrypt -r owner.pub wide.csv > wide.pkxt")
    return "pkx calc encrypt -r owner.pub -o out wide.csv", copying("wide.pkxt")


def read_table(command: str) -> Job:
    def job(columns: int) -> tuple[str, str]:
        wide_table(columns)
        return command, "openssl dgst -sha256 wide.pkxt"

    return job


def open_tally(count: int) -> tuple[str, float]:
    sh(f"seq {count} | pkx tally encrypt -r group.pub > c")
    return "pkx tally decrypt -i group.key c", on_both_cores(count, "elgamal", "decap")


def agree(count: int) -> tuple[str, float]:
    command = f"pkx agree send -r group.pub -n {count} --keys out"
    return command, on_both_cores(count, "elgamal", "encap")


JOBS: list[tuple[str, int, Job]] = [
    ("`encrypt`, MiB", 40, encrypt("binary")),
    ("`decrypt`, MiB", 40, read("binary", DECRYPT)),
    ("`encrypt` between pipes, MiB", 40, through_pipes),
    ("`encrypt -a`, MiB", 40, encrypt("armor")),
    ("`decrypt` of armor, MiB", 40, read("armor", DECRYPT)),
    ("`convert` from armor, MiB", 40, read("armor", "pkx convert --format binary")),
    ("`encrypt` to JSON, MiB", 6, encrypt("json")),
    ("`decrypt` of JSON, MiB", 6, read("json", DECRYPT)),
    ("`sign`, MiB", 40, sign),
    ("`encrypt`, recipients", 102, to_recipients),
    ("`decrypt` as the last recipient", 102, as_last_recipient),
    ("`encrypt --batch`, files", 500, batch),
    ("`calc encrypt`, columns of 1,000 rows", 300, wide_table),
    ("`calc decrypt`, columns", 300, read_table("pkx calc decrypt -i owner.key wide.pkxt")),
    ("`calc run`, columns", 300, read_table("pkx calc run -i owner.key wide.pkxt 'mean(c7)'")),
    ("`tally decrypt`, values", 2000, open_tally),
    ("`agree send`, keys", 2000, agree),
]


def row(name: str, size: int, job: Job) -> list[str]:
    cells = [f"{name}: {size:,}"]
    for scale in (1, 10):
        command, floor = job(scale * size)
        commands = [command, floor] if isinstance(floor, str) else [command]
        times = race(*commands, runs=3, reset="rm -rf out")
        sh("rm -rf out")
        cells += [duration(times[0]), f"{digits(peak_mib(command))} MiB"]
    least = times[1] if isinstance(floor, str) else floor
    return [*cells, f"{digits(times[0] / least)}x"]


def forged_file(scheme: str, encapsulations: list[bytes], count: int) -> None:
    """A header of one stanza many times, whose wraps never open; see docs/format.md."""
    wraps = b"".join(blob(each) + blob(bytes(48)) for each in encapsulations)
    stanza = blob(scheme.encode()) + struct.pack("<I", len(encapsulations)) + wraps
    body = struct.pack("<I", count) + count * stanza
    frame = support.Frame("ciphertext", b"\x89pkx\r\n\x1a\n\1\4", b"cobblestone-256", body, b"")
    Path("forged").write_bytes(frame.encode())


def time_to_refuse(flags: str) -> str:
    return duration(once(f"pkx decrypt {flags} forged 2> /dev/null || (($? == 3))"))


def dearest_headers() -> str:
    frozen = ROOT / "tests/data/format-1/files"
    rows = []
    for name, count in (
        ("hashed-elgamal-15360x1", 128),
        ("linear-cs-ffdhe4096", 1024),
        ("cs-smes-14", 1024),
    ):
        (stanza,) = json.loads(sh(f"pkx convert --format json {frozen}/{name}.pkx"))["recipients"]
        encapsulations = [base64.b64decode(wrap["encapsulation"]) for wrap in stanza["wraps"]]
        forged_file(stanza["scheme"], encapsulations, count)
        times = [
            time_to_refuse(f"-i {frozen}/{name}.key {end}") for end in ("", "--backend portable")
        ]
        rows.append([f"{count:,} stanzas of `{stanza['scheme']}`", *times])
    forged_file("argon2id", [struct.pack("<II", 2 * MIB, 16) + blob(bytes(16))], 1)
    rows.append(["Argon2id at 2 GiB and 16 passes", time_to_refuse("--passphrase-file small"), ""])
    return table(["The dearest headers", "Time to refuse", "With `--backend portable`"], rows)


def measure() -> str:
    sh("echo some words > small; pkx keygen -q -o k; pkx keygen -q -s ed25519 -o signer")
    sh("pkx keygen -q -s calc -o owner; pkx keygen -q -s elgamal -o group")
    sh("for n in {1..1020}; do pkx keygen -q -o r$n; pkx pubkey --line r$n.pub; done > lines")
    heading = ["Job and size", "Time", "Memory", "Time at 10x", "Memory at 10x", "Over its floor"]
    jobs = table(heading, [row(*job) for job in JOBS])

    sh(f"{ENCRYPT} -o small.pkx small; pkx passwd -q k.key --new-passphrase-file small")
    (unlock,) = race(f"{DECRYPT} --passphrase-file small small.pkx", runs=3)
    protected = f"A protected key or a passphrase takes {duration(unlock)}, by design."
    openssl = f"OpenSSL {sh('openssl version').split()[1]}"
    floors = setting(openssl, sh("dd --version").splitlines()[0])
    return f"{floors}\n\n{jobs}\n\n{protected}\n\n{dearest_headers()}"
