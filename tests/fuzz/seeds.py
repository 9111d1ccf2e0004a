"""Fills each fuzzer's corpus with pkx's own valid outputs: seeds.py PKX FOLDER."""

import base64
import hashlib
import json
import subprocess
import sys
import tempfile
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


def fuzzer_for(sample):
    if any(part.startswith("trustees-") for part in sample.parts):
        return "elections"
    return {"files": "files", "teams": "encrypted_files"}.get(sample.parts[0], "applications")


for path in sorted(FROZEN.rglob("*")):
    if path.is_dir() or path.suffix in (".txt", ".csv", ".age") or path.stat().st_size > 16384:
        continue
    for spelling in ("json", "armor", "binary"):
        spelled = pkx("convert", "--format", spelling, path)
        add("envelope", spelled)
    add(fuzzer_for(path.relative_to(FROZEN)), spelled)
    if path.suffix == ".state":
        add("elections", spelled)

line = (FROZEN / "files/line.txt").read_bytes()
add("envelope", line)
add("encrypted_files", b"k# a list\n" + line + line)
for path in sorted((FROZEN / "age").iterdir()):
    add("encrypted_files", (b"k" if path.suffix == ".txt" else b"") + path.read_bytes())
for layout in range(32):
    add("encrypted_files", bytes([ord("e"), layout, 128, 9, 9, 3, 1]))
for scheme in json.loads(pkx("schemes", "--json"))["schemes"]:
    add("scheme_names", scheme["name"].encode())
add("scheme_names", pkx("params", "--q-bits", "32").strip())
add("applications", b"# a roster\n" + pkx("pubkey", "--line", FROZEN / "files/ed25519.pub"))
add("applications", b"12\r\n\n 7\n")

for path in (*FROZEN.rglob("*.csv"), *ROOT.glob("examples/*.csv")):
    add("csv", path.read_bytes())
add("csv", b'a,p,q\nN,$1.50,5%\nN,($2),1e-30%\nN Total,-$.5,True\n"x\ny"\nSource: us, 2020\n')
add("csv", b'Title\r\n\r\na;"b c"\r\n1.234,5;-2\r\nNA;3\r\nTotal;1\r\n')
add("expressions", b'mean(x)\ncorrelation(x, -2.5 * y)\nsample_stddev((x - 1)^2)\ncount("a b")')
add("expressions", b"z = x * y + 3")
add("expressions", b"by t\nwhere x between 1 and 4 or not t in ('a', b)\nquantile(x, .9) / max(x)")
add("expressions", b"sqrt(abs(slope(y / 3, 2020))) - mean(y is missing and x >= 1e0)^2")
for link in range(5):
    for scheme in range(2):
        add("calc_messages", bytes([scheme, link]))
        add("calc_messages", bytes([scheme, link, 1, 255, 0, 0, 0x11, 9]))


def ssh_keygen(*arguments):
    subprocess.run(["ssh-keygen", *arguments], capture_output=True, check=True)


def unarmored(text):
    return base64.b64decode(b"".join(text.splitlines()[1:-1]))


with tempfile.TemporaryDirectory() as scratch:
    for kind, *size in (("ed25519",), ("rsa", "-b", "2048")):
        key = Path(scratch, kind)
        ssh_keygen("-t", kind, *size, "-N", "", "-C", "me", "-f", key)
        line = key.with_suffix(".pub").read_bytes()
        add("ssh", b'lcommand="a \\" #b",no-pty ' + line)
        add("ssh", b"p" + base64.b64decode(line.split()[1]))
        add("ssh", b"k" + key.read_bytes())
        add("ssh", b"o" + unarmored(key.read_bytes()))
        add("encrypted_files", b"k" + line)
    for spelling in ("PKCS8", "PEM"):
        ssh_keygen("-p", "-m", spelling, "-N", "", "-f", key)
        add("ssh", b"d" + unarmored(key.read_bytes()))
    ssh_keygen("-p", "-m", "PEM", "-N", "several words", "-f", key)
    add("ssh", b"k" + key.read_bytes())
    ssh_keygen("-p", "-P", "several words", "-N", "other words", "-f", key)
    add("ssh", b"o" + unarmored(key.read_bytes()))

    # The fuzzer's own key, in PKCS #8.
    der = bytes.fromhex("302e020100300506032b657004220420") + bytes([1] * 32)
    add("ssh", b"d" + der)
    key.write_bytes(
        b"-----BEGIN PRIVATE KEY-----\n%b-----END PRIVATE KEY-----\n" % base64.encodebytes(der)
    )
    add("ssh", b"s" + unarmored(pkx("sign", "-i", key, FROZEN / "files/line.txt")))
    sealed = pkx("encrypt", "-r", pkx("pubkey", key).strip(), FROZEN / "files/line.txt")
    add("ssh", b"".join(sealed.splitlines(keepends=True)[1:3]))
