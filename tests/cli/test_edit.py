"""pkx edit."""

import os
import re
import signal
import subprocess

import pytest
from support import BINARY, faulty, folder_state, mode_of, read, wait_until, write

pytestmark = pytest.mark.skipif(not os.path.isdir("/dev/shm"), reason="no folder in memory")
NAME = "it's a secret.yaml.pkx"
EDIT = ["edit", "-i", "alice.key", NAME]


@pytest.fixture(autouse=True)
def secret(pkx, keys, monkeypatch):
    pkx("encrypt", "-r", "alice.pub", "-r", "bob.pub", "-o", NAME, data=b"one\n")
    monkeypatch.delenv("EDITOR", raising=False)
    monkeypatch.setenv("VISUAL", "sh editor")


def editor(script):
    """It notes the path that it is given, and leaves a swap file beside that."""
    write("editor", f'cp "$1" "$1.swp"; printf %s "$1" > path.new; mv path.new path\n{script}\n')


def plaintext_is_gone():
    return not os.path.exists(os.path.dirname(read("path")))


def bob_reads(pkx, name=NAME):
    return pkx("decrypt", "-i", "bob.key", name).stdout


@pytest.mark.parametrize(
    "form", [["--format", "binary"], ["--format", "json"], ["--format", "age", "-a"]]
)
def test_it_saves_to_the_same_recipients(pkx, form):
    pkx("rekey", "-i", "alice.key", "-r", "alice.pub", "-r", "bob.pub", *form, NAME)
    os.chmod(NAME, 0o640)
    before = pkx.json("inspect", "--json", NAME)
    editor('stat -c %a "$1" "${1%/*}" > seen; stat -fc %T "$1" >> seen; sed -i s/one/two/ "$1"')
    pkx(*EDIT)
    assert bob_reads(pkx) == b"two\n"
    assert pkx.json("inspect", "--json", NAME) == before
    assert mode_of(NAME) == 0o640
    assert read("seen").split() == [b"600", b"700", b"tmpfs"]
    assert read("path").endswith(b"/it's a secret.yaml")
    assert plaintext_is_gone()


def test_vim_is_told_to_keep_no_history(pkx):
    write("vim.basic", '#!/bin/sh\nprintf "%s\\n" "$@" > words\n').chmod(0o700)
    os.symlink("vim.basic", "vi")
    pkx(*EDIT, env=os.environ | {"VISUAL": "./vi -N"})
    assert read("words").startswith(b"-N\n-n\n-i\nNONE\n")


def test_each_edit_has_a_key_of_its_own(pkx):
    before = read(NAME)
    for script in ('echo two > "$1"', 'echo one > "$1"'):
        editor(script)
        pkx(*EDIT)
    assert read(NAME)[-20:] != before[-20:]


@pytest.mark.parametrize(
    ("script", "code"), [('touch "$1"', 0), ('echo two > "$1"; exit 1', 1), ('rm "$1"', 1)]
)
def test_an_unchanged_or_failed_edit_leaves_the_file_alone(pkx, script, code):
    before = os.stat(NAME), read(NAME)
    editor(script)
    pkx(*EDIT, code=code)
    assert (os.stat(NAME).st_ino, read(NAME)) == (before[0].st_ino, before[1])
    assert plaintext_is_gone()


def test_a_failed_save_keeps_the_edit(pkx):
    pkx("encrypt", "-r", "bob.pub", "-o", "pulled", data=b"theirs\n")
    editor(f'echo mine > "$1"; mv pulled "{NAME}"')
    done = pkx.refuses(1, "was changed", *EDIT)
    assert bob_reads(pkx) == b"theirs\n"
    assert bob_reads(pkx, re.search(r"your edit is in (\S+),", done.stderr)[1]) == b"mine\n"
    assert plaintext_is_gone()


def test_a_full_disk_keeps_the_edit(pkx):
    editor('echo mine > "$1"')
    done = pkx.refuses(1, "space", *EDIT, env=faulty(call="fsync", at=3, errno=28))
    assert bob_reads(pkx) == b"one\n"
    assert bob_reads(pkx, re.search(r"your edit is in (\S+),", done.stderr)[1]) == b"mine\n"


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_the_plaintext_goes_when_pkx_is_killed(pkx, ending):
    before = read(NAME)
    editor("exec sleep 60")
    with subprocess.Popen([BINARY, *EDIT], start_new_session=True) as child:
        wait_until(lambda: os.path.exists("path"))
        pkx.refuses(1, "locked", *EDIT)
        os.killpg(child.pid, ending)
    wait_until(plaintext_is_gone)
    assert read(NAME) == before


def test_ctrl_c_belongs_to_the_editor(pkx):
    editor('trap "" INT; sleep 0.2; kill -INT 0; echo two > "$1"')
    pkx(*EDIT, env=os.environ | {"VISUAL": "exec sh editor"})
    assert bob_reads(pkx) == b"two\n"


def test_a_signed_file_is_signed_anew(pkx):
    pkx("rekey", "-i", "bob.key", "-r", "alice.pub", "-r", "bob.pub", "--sign", "bob.key", NAME)
    editor('echo two > "$1"')
    before = folder_state()
    pkx.refuses(2, "--sign", *EDIT)
    pkx.refuses(4, "no key of --from", *EDIT, "--unsigned", "--from", "alice.pub")
    assert folder_state() == before
    pkx(*EDIT, "--from", "bob.pub", "--sign", "alice.key")
    assert pkx("decrypt", "-i", "bob.key", "--from", "alice.pub", NAME).stdout == b"two\n"
