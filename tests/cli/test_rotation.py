"""keygen --rotate, and the old keys that it keeps."""

import itertools
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from support import BINARY, ROOT, faulty, mode_of, read, write
from test_terminal import Terminal

FROZEN = ROOT / "tests/data/format-1/files"


@pytest.fixture
def folder(pkx):
    """Of the default key, to which 0.pkx is encrypted."""
    pkx("keygen")
    pkx("encrypt", "-o", "0.pkx", data=b"0")
    return Path.home() / ".config/pkx"


def test_every_generation_opens_and_only_the_newest_encrypts(pkx, folder):
    first = read(folder / "default.key"), read(folder / "default.pub")
    pkx.refuses(2, "--rotate", "keygen", "--force")
    for generation, options in (("1", ["-s", "cs", "-a"]), ("2", [])):
        pkx("keygen", "--rotate", *options)
        pkx("encrypt", "--format", "age", "-o", f"{generation}.pkx", data=generation.encode())
    for generation in "012":
        assert pkx("decrypt", f"{generation}.pkx").stdout == generation.encode()
        pkx("inspect", "--show-file-key", f"{generation}.pkx")

    oldest, newer = sorted(folder.glob("old/*.key"))
    assert (read(oldest), read(oldest.with_suffix(".pub"))) == first
    assert (mode_of(oldest), mode_of(oldest.parent)) == (0o600, 0o700)
    pkx("decrypt", "-i", oldest, "-i", newer, "2.pkx", code=3)
    pkx("decrypt", "-i", folder / "default.key", "0.pkx", code=3)

    write(newer, read(newer)[:-40])
    done = pkx("decrypt", "0.pkx")
    assert (done.stdout, newer.name in done.stderr) == (b"0", True)


def test_a_key_with_other_uses_keeps_its_scheme(pkx):
    pkx.refuses(2, "no default key", "keygen", "--rotate")
    pkx("keygen", "-s", "elgamal")
    public = Path.home() / ".config/pkx/default.pub"
    message = pkx("agree", "send", "-r", public, "--keys", "sent").stdout
    pkx("keygen", "--rotate")
    assert pkx.json("inspect", "--json", public)["scheme"] == "elgamal:ristretto255"
    assert pkx("agree", "receive", data=message).stdout == read("sent")


def test_old_tables_still_open_and_answer(pkx):
    pkx("keygen", "-s", "calc")
    public = Path.home() / ".config/pkx/default.pub"
    pkx("calc", "encrypt", "-r", public, "-o", "t.pkxt", write("t.csv", "n\n3\n4\n"))
    pkx("keygen", "--rotate")
    pkx("calc", "decrypt", "-i", public.with_suffix(".key"), "t.pkxt", code=3)
    assert pkx("calc", "decrypt", "t.pkxt").stdout.split() == [b"n", b"3", b"4"]
    assert pkx("calc", "run", "t.pkxt", "sum(n)").stdout.split()[-1] == b"7"

    pkx("calc", "run", "-o", "new.pkxt", "t.pkxt", "m = 2 * n")
    new = pkx("calc", "decrypt", "-i", public.with_suffix(".key"), "new.pkxt")
    assert new.stdout.split() == [b"m", b"6", b"8"]
    for tables in (["t.pkxt", "new.pkxt"], ["new.pkxt", "t.pkxt"]):
        pkx.refuses(3, "tables need one key", "calc", "run", *tables, "count()")

    pkx("keygen", "--rotate", "-s", "xwing")
    kept = pkx("calc", "run", "-q", "-o", "kept.pkxt", "t.pkxt", "m = 3 * n")
    assert "encrypted to an old key" in kept.stderr
    assert pkx("calc", "decrypt", "kept.pkxt").stdout.split() == [b"m", b"9", b"12"]


def test_a_linked_key_is_not_copied_or_replaced(pkx, folder):
    pkx.refuses(2, "cannot be combined", "keygen", "--rotate", "-o", "other")
    shutil.move(folder / "default.key", "safe.key")
    before = read("safe.key")
    for link in (os.symlink, os.link):
        link(Path("safe.key").resolve(), folder / "default.key")
        pkx.refuses(2, "link", "keygen", "--rotate")
        (folder / "default.key").unlink()
    assert read("safe.key") == before
    assert not (folder / "old").exists()


@pytest.mark.parametrize("way", [{"kill": 1}, {"no_tmpfile": 1, "no_noreplace": 1}])
def test_no_failure_loses_a_key(pkx, folder, way):
    shutil.copytree(folder, "before")
    for call in ("write", "fsync", "link", "rename"):
        for at in itertools.count(1):
            shutil.rmtree(folder)
            shutil.copytree("before", folder)
            environment = faulty(call=call, at=at, mark="struck", **way)
            done = subprocess.run(
                [BINARY, "keygen", "-q", "--rotate"], env=environment, check=False
            )
            if not Path("struck").exists():
                assert done.returncode == 0
                break
            os.rmdir("struck")
            assert done.returncode in {0, 1, -signal.SIGKILL}
            pkx("encrypt", "--force", "-o", "1.pkx", data=b"1")
            pkx("keygen", "--rotate")
            pkx("decrypt", "--check", "--batch", "0.pkx", "1.pkx")
            assert len({read(key) for key in folder.glob("old/*.key")}) == len(
                list(folder.glob("old/*.key"))
            )


def test_protection_carries_over_and_one_passphrase_is_typed_once(pkx):
    folder = Path.home() / ".config/pkx"
    folder.mkdir(parents=True)
    write(folder / "default.key", read(FROZEN / "protected.key")).chmod(0o600)
    pkx.refuses(2, "a passphrase is needed", "keygen", "--rotate")
    pkx("keygen", "--rotate", "-s", "cs", "--passphrase-file", FROZEN / "phrase.txt")
    assert pkx.json("inspect", "--json", folder / "default.key")["type"] == "protected-key"

    terminal = Terminal("decrypt", "--check", FROZEN / "binary.pkx")
    terminal.answer(b"default.key: ", read(FROZEN / "phrase.txt"))
    assert terminal.finish() == 0
    assert terminal.screen.count(b"Passphrase") == 1
