"""--batch on folders, and encrypt --exec."""

import os
from pathlib import Path

import pytest
from support import MIB, flipped, mode_of, noise, read, shell, write

pytestmark = pytest.mark.usefixtures("keys")
ENCRYPT = ["encrypt", "-r", "alice.pub"]
DECRYPT = ["decrypt", "-i", "alice.key"]


def tree_of(folder):
    return {
        str(path.relative_to(folder)): path.is_file() and path.read_bytes()
        for path in Path(folder).rglob("*")
    }


@pytest.fixture
def tree(pkx):
    os.makedirs("tree/deep/er")
    os.makedirs("tree/empty")
    for name in ("a", ".hidden", "deep/a", "deep/er/-odd\nname", "deep/old.pkx"):
        write(f"tree/{name}", name)
    write("tree/deep/large", noise(3 * MIB))
    return tree_of("tree")


def test_a_tree_is_mirrored_there_and_back(pkx, tree):
    assert "6 files encrypted" in pkx(*ENCRYPT, "--batch", "-o", "vault", "tree").stderr
    assert "6 files intact" in pkx(*DECRYPT, "--batch", "--check", "vault").stderr
    assert "6 files decrypted" in pkx(*DECRYPT, "--batch", "-o", "back", "vault/").stderr
    assert tree_of("back") == tree
    assert mode_of("back/deep") == 0o700
    pkx(*ENCRYPT, "--batch", "-o", "both", "tree/deep/.", "tree/empty/", "tree/a")
    assert sorted(os.listdir("both")) == ["a.pkx", "deep", "empty"]
    write("vault/deep/a.pkx", flipped(read("vault/deep/a.pkx"), -1))
    done = pkx.refuses(4, "vault/deep/a.pkx", *DECRYPT, "--batch", "--check", "vault")
    assert "1 of 6 files failed; 5 files intact" in done.stderr
    pkx.refuses(2, "no encrypted file", *DECRYPT, "--batch", "--check", "vault/empty")


@pytest.mark.usefixtures("tree")
def test_whatever_is_skipped_is_named(pkx):
    shell("mkdir outside; echo secret > outside/s; ln -s ../outside tree/out; mkfifo tree/fifo")
    os.symlink("../alice.key", "tree/key")
    for _ in range(2):
        done = pkx(*ENCRYPT, "-q", "--force", "--batch", "-o", "tree/vault", "tree")
    for name in ("out", "fifo", "key", "vault"):
        assert f"skipping tree/{name}:" in done.stderr
    assert sorted(os.listdir("tree/vault")) == [".hidden.pkx", "a.pkx", "deep", "empty"]
    assert "3 files encrypted, 1 skipped" in pkx(*ENCRYPT, "--batch", "tree/deep").stderr
    assert (
        "skipping tree/deep/a:"
        in pkx(*DECRYPT, "--batch", "-o", "back", "tree/deep", code=4).stderr
    )


@pytest.mark.usefixtures("tree")
def test_no_output_goes_through_a_link(pkx):
    pkx(*ENCRYPT, "--batch", "-o", "vault", "tree")
    shell("mkdir outside back; ln -s ../outside back/deep; ln -s ../outside/planted vault/a")
    pkx.refuses(2, "vault/a is a link", *DECRYPT, "--batch", "--force", "vault")
    pkx.refuses(2, "back/deep is a link", *DECRYPT, "--batch", "--force", "-o", "back", "vault")
    assert os.listdir("outside") == []


def test_a_tree_is_rekeyed_in_place(pkx, tree):
    pkx(*ENCRYPT, "-r", "bob.pub", "--batch", "-o", "vault", "tree")
    pkx("encrypt", "-r", "bob.pub", "-a", "-o", "vault/no-suffix", data=b"x")
    write("vault/README", "These are the team's secrets.")
    os.chmod("vault/a.pkx", 0o640)
    before = tree_of("vault")
    rekey = ["rekey", "--batch", "-i", "bob.key", "-r", "alice.pub", "vault"]
    pkx.refuses(2, "could lose access", *rekey)
    pkx(*rekey, "-o", "copy")
    assert tree_of("vault") == before
    done = pkx(*rekey, "-i", "alice.key")
    for words in (
        "6 files went from 2 recipients to 1",
        "1 file went from 1",
        "7 files rekeyed, 1 skipped",
    ):
        assert words in done.stderr
    assert mode_of("vault/a.pkx") == 0o640
    assert read("vault/no-suffix").startswith(b"-----BEGIN")
    pkx.refuses(3, "7 of 7", "decrypt", "-i", "bob.key", "--batch", "--check", "vault")
    for folder in ("vault", "copy"):
        pkx(*DECRYPT, "--batch", "-o", f"{folder}-back", folder)
        assert tree_of(f"{folder}-back") == tree


@pytest.mark.parametrize("form", ["binary", "age"])
def test_text_around_armor_is_never_rewritten_away(pkx, form):
    options = ["--format", "age"] if form == "age" else []
    armor = pkx(*ENCRYPT, "-a", *options, data=b"hi").stdout
    os.mkdir("vault")
    pages = {"vault/before.md": b"# Our token\n\n" + armor, "vault/after.md": armor + b"Bye\n"}
    rekey = ["rekey", "-i", "alice.key", "-r", "alice.pub", "--force"]
    for name, page in pages.items():
        write(name, page)
        pkx.refuses(2, "other text", *rekey, name)
        pkx.refuses(2, "other text", "edit", "-i", "alice.key", name)
        assert pkx(*DECRYPT, data=pkx(*rekey, "-o", "-", name).stdout).stdout == b"hi"
    pkx.refuses(2, "skipping vault/before.md", *rekey, "--batch", "vault")
    assert {name: read(name) for name in pages} == pages


def test_a_command_s_output_is_kept_if_it_succeeds(pkx):
    write("dump", noise(MIB))
    done = pkx(*ENCRYPT, "--exec", "echo working >&2; cat dump -", "--sign", "bob.key", data=b"!")
    assert "working" in done.stderr
    assert pkx(*DECRYPT, data=done.stdout).stdout == read("dump") + b"!"
    pkx.refuses(2, "in quotes", *ENCRYPT, "--exec", "cat", "dump")


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("cat dump; exit 3", "status 3"),
        ("(cat dump; false) | gzip", "status 1"),
        ("cat dump; exec >&-; sleep 0.1; false", "status 1"),
        ("cat dump; kill -KILL $$", "status 137"),
        ("cat no-such-dump; cat dump", "status 1"),
        ("no-such-program", "status 127"),
        ("yes | head -c 10", "pipefail"),
    ],
)
def test_a_failed_command_replaces_nothing(pkx, command, words):
    write("dump", noise(MIB))
    good = write("backup", "yesterday's")
    pkx.refuses(1, words, *ENCRYPT, "--force", "-o", good, "--exec", command)
    assert read(good) == b"yesterday's"
    piped = pkx.refuses(1, words, *ENCRYPT, "--exec", command).stdout
    pkx.refuses(4, "cut short", *DECRYPT, "--check", data=piped)


def test_a_silent_command_replaces_nothing(pkx):
    good = write("backup", "yesterday's")
    pkx.refuses(2, "is empty", *ENCRYPT, "--force", "-o", good, "--exec", "true")
    pkx.refuses(2, "already exists", *ENCRYPT, "-o", good, "--exec", "touch ran")
    assert not os.path.exists("ran")
