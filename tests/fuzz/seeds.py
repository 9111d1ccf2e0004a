"""Fills each fuzzer's corpus with pkx's own valid outputs: seeds.py PKX FOLDER."""

import hashlib
import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FROZEN = ROOT / "tests/data/format-1"
PKX, CORPORA = sys.argv[1], Path(sys.argv[2])


def pkx(*arguments):
    return subprocess.run([PKX, *arguments], capture_output=True, check=True).stdout


def add(fuzzer, seed):
    folder = CORPORA / fuzzer
    folder.mkdir(parents=True, exist_ok=True)
    (folder / hashlib.sha1(seed).hexdigest()).write_bytes(seed)


for path in sorted(FROZEN.rglob("*")):
    if path.is_dir() or path.suffix in (".txt", ".csv", ".age") or path.stat().st_size > 16384:
        continue
    for spelling in ("json", "armor", "binary"):
        spelled = pkx("convert", "--format", spelling, path)
        add("envelope", spelled)
    add("files" if FROZEN / "files" in path.parents else "applications", spelled)

line = (FROZEN / "files/line.txt").read_bytes()
add("envelope", line)
add("encrypted_files", b"k# a list\n" + line + line)
for path in sorted((FROZEN / "age").iterdir()):
    add("encrypted_files", (b"k" if path.suffix == ".txt" else b"") + path.read_bytes())
for layout in range(4):
    add("encrypted_files", bytes([ord("e"), layout, 128, 9, 9, 3, 1]))
for scheme in json.loads(pkx("schemes", "--json"))["schemes"]:
    add("scheme_names", scheme["name"].encode())
add("scheme_names", pkx("params", "--q-bits", "32").strip())
add("applications", b"# a roster\n" + pkx("pubkey", "--line", FROZEN / "files/ed25519.pub"))
add("applications", b"12\r\n\n 7\n")

for path in (*FROZEN.rglob("*.csv"), *ROOT.glob("examples/*.csv")):
    add("csv", path.read_bytes())
add("csv", b'Title\r\n\r\na;"b c"\r\n1.234,5;-2\r\nNA;3\r\nTotal;1\r\n')
add("expressions", b'mean(x)\ncorrelation(x, -2.5 * y)\nsample_stddev((x - 1)^2)\ncount("a b")')
add("expressions", b"z = x * y + 3")
for link in range(5):
    for scheme in range(2):
        add("calc_messages", bytes([scheme, link]))
        add("calc_messages", bytes([scheme, link, 1, 255, 0, 0, 0x11, 9]))
