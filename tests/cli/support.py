"""Running pkx, and taking its binary frames apart."""

import base64
import hashlib
import json
import os
import random
import re
import struct
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("PKX", ROOT / "build" / "pkx")).resolve()
KIB = 1024
MIB = 1024 * KIB
_CACHE = BINARY.parent / "CMakeCache.txt"
# The plain POSIX version has no unnamed files, and on Linux cannot see access lists.
IS_PLAIN_POSIX = BINARY.parent.name == "posix" or (
    _CACHE.exists() and "PKX_PLATFORM:STRING=posix" in _CACHE.read_text()
)


class Pkx:
    def __call__(self, *arguments, data=b"", code=0, **options):
        """Runs pkx with no terminal, and checks its exit code (one, or any of a set)."""
        options.setdefault("stdout", subprocess.PIPE)
        options.setdefault("timeout", 300)
        if "stdin" not in options:
            options["input"] = data
        done = subprocess.run(
            [BINARY, *map(str, arguments)],
            stderr=subprocess.PIPE,
            start_new_session=True,
            check=False,
            **options,
        )
        done.stderr = done.stderr.decode()
        assert done.returncode in (code if isinstance(code, set) else {code}), done.stderr
        if done.returncode != 0:
            cause, remedy = done.stderr.splitlines()[-2:]
            assert cause.startswith("pkx: error: ")
            assert remedy.startswith("pkx: hint: ")
        return done

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, **options).stdout)

    def refuses(self, code, words, *arguments, **options):
        """Checks that pkx fails with `code`, and says `words`."""
        done = self(*arguments, code=code, **options)
        assert words in done.stderr
        return done


def shell(script, code=0):
    done = subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", script],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        start_new_session=True,
        timeout=300,
        check=False,
    )
    assert done.returncode == code, f"{script}\n{done.stderr.decode()}"
    return done


def run_examples(page):
    """Runs the shell examples of a page in docs/ as one script, and gives what they print."""
    text = (ROOT / "docs" / page).read_text()
    return shell("".join(re.findall(r"^```sh\n(.*?)^```", text, re.M | re.S))).stdout.decode()


def faulty(**settings):
    """An environment in which system calls misbehave; see tests/faults/preload.cpp."""
    variables = {f"FAULT_{name.upper()}": str(value) for name, value in settings.items()}
    preload = {"LD_PRELOAD": str(BINARY.parent / "tests/libfaults.so")}
    sanitizer = {"ASAN_OPTIONS": "exitcode=70:verify_asan_link_order=0"}
    return os.environ | variables | preload | sanitizer


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def mode_of(name):
    return os.stat(name).st_mode & 0o777


def noise(size, seed=0):
    return random.Random(seed).randbytes(size)


def flipped(data, *offsets):
    changed = bytearray(data)
    for offset in offsets:
        changed[offset] ^= 1
    return bytes(changed)


def write(name, content):
    path = Path(name)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read(name):
    return Path(name).read_bytes()


def folder_state():
    """Every file below the current folder, with its content."""
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def visible(state):
    """Without the hidden files that SIGKILL leaves where there are no unnamed ones."""
    return {name: content for name, content in state.items() if not name.startswith(".pkx-")}


def blob(content):
    return struct.pack("<I", len(content)) + content


def labelled_hash(label, *parts):
    parts = (b"pkx/1/" + label.encode(), *parts)
    return hashlib.sha256(b"".join(struct.pack("<Q", len(p)) + p for p in parts)).digest()


@dataclass
class Frame:
    """A binary object. Encoding it again gives a changed body a valid checksum."""

    type_name: str
    start: bytes
    scheme: bytes
    body: bytes
    payload: bytes

    @classmethod
    def decode(cls, type_name, data):
        name_end = 14 + struct.unpack_from("<I", data, 10)[0]
        body_end = name_end + 4 + struct.unpack_from("<I", data, name_end)[0]
        body = data[name_end + 4 : body_end]
        return cls(type_name, data[:10], data[14:name_end], body, data[body_end + 32 :])

    def checksum(self):
        step = 256 * KIB
        leaves = [
            hashlib.sha256(self.body[at : at + step]).digest()
            for at in range(0, len(self.body), step)
        ]
        return labelled_hash(self.type_name, self.scheme, *leaves)

    def encode(self):
        return self.start + blob(self.scheme) + blob(self.body) + self.checksum() + self.payload

    def line(self):
        letters = base64.urlsafe_b64encode(self.body + self.checksum()[:8]).rstrip(b"=")
        return f"pkx1:{self.scheme.decode()}:{letters.decode()}"
