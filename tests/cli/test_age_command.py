"""pkx age does what the real age does, given the same words."""

import os
import re
import shutil
import subprocess

import pytest
from real_age import age_key, needs_age, run
from support import BINARY, folder_state, noise, read, shell, write
from test_terminal import Terminal

pytestmark = needs_age

# R and Q stand for a classical and a post-quantum recipient, whose identities are k and q.
LINES = """
-r R m | -r R -a m | -e -r R - | --recipient=R -armor m | -R r -r R m | -r Q -R qs -- m | -e -i k m
-d=false -r R m | -r R -o a -o b m | -r R -o - m | -r R -o old m | -e -j batchpass m
-d -i k c | -decrypt -identity k c | --d -i=k -i q c | -d -i k -o old c | -d -i q -i k armored
-x | -o | -ed | -d=maybe | -e -d | -d c -i k | -d -a -i k c | -d -p c | -d -r R c | -d -R r c
-i k m | -e m | -p -r R m | -e -p -i k m | -p m | -r r m | -r R -r Q m | -R - | -r R -o m m
-d c | -d -i q c | -d -i k untidy | -d -i k cut | -d -i k locked | -d -i missing c | -e -j none m
-R mixed m | -R ecdsa.pub m | -r R -r R.pub | --force -r R m | -h | -d -j batchpass locked
"""


@pytest.mark.parametrize("line", re.split(r" \| |\n", LINES.strip()))
def test_the_same_words_give_the_same_outcome(pkx, line, monkeypatch):
    monkeypatch.setenv("AGE_PASSPHRASE", "words")
    monkeypatch.setenv("AGE_PASSPHRASE_WORK_FACTOR", "2")
    keys = {"R": age_key("k"), "Q": age_key("q", post_quantum=True)}
    write("r", keys["R"])
    write("qs", age_key("other", post_quantum=True))
    run("ssh-keygen", "-t", "ecdsa", "-N", "", "-f", "ecdsa")
    write("mixed", read("ecdsa.pub") + read("r"))
    write("m", "hello")
    write("c", run("age", "-R", "r", "m"))
    write("cut", read("c")[:-1])
    write("armored", run("age", "-a", "-R", "r", "m"))
    write("untidy", read("armored").replace(b"\n", b"\n ", 1))
    write("locked", run("age", "-e", "-j", "batchpass", "m"))
    words = [re.sub(r"(^|=)([RQ])$", lambda m: m[1] + keys[m[2]], word) for word in line.split()]

    def opened(data):
        if not data.startswith((b"age-", b"-----BEGIN AGE")):
            return data
        keys = ["-j", "batchpass"] if b"scrypt" in data else ["-i", "k", "-i", "q"]
        return data[:5] + run("age", "-d", *keys, data=data)

    outcomes = []
    for program in (["age"], [BINARY.parent / "pkx-age"]):
        write("old", "old")
        before = folder_state()
        done = subprocess.run(
            [*program, *words], input=b"piped", capture_output=True, start_new_session=True
        )
        made = {name: data for name, data in folder_state().items() if before.get(name) != data}
        shown = b"" if line == "-h" else opened(done.stdout)
        outcomes.append((done.returncode, shown, {name: opened(made[name]) for name in made}))
        for name in made.keys() - before.keys():
            os.remove(name)
    assert outcomes[1] == outcomes[0]


def test_an_output_is_replaced_whole_and_never_a_key(pkx):
    recipient = age_key("k")
    write("cut", run("age", "-r", recipient, data=noise(200_000))[:-1])
    write("old", "old")
    age_key("spare")
    before = folder_state()
    pkx("age", "-d", "-i", "k", "-o", "old", "cut", code=1)
    pkx.refuses(1, "secret key", "age", "-r", recipient, "-o", "spare", "old")
    pkx.refuses(1, "is empty", "age", "-r", recipient, "-o", "old")
    assert folder_state() == before


def test_a_link_named_age(pkx):
    os.symlink(BINARY, "age")
    recipient = age_key("k")
    assert shell(f"echo hi | ./age -r {recipient} | age -d -i k").stdout == b"hi\n"


@pytest.mark.parametrize("typed", ["cafe\u0301".encode(), b""], ids=["typed", "invented"])
def test_a_passphrase_comes_from_the_terminal_as_it_is_typed(pkx, typed):
    write("m", "hello")
    terminal = Terminal("age", "-p", "-o", "m.age", "m")
    terminal.answer(b"Enter passphrase", typed + b"\n")
    terminal.answer(b"Confirm" if typed else b"press Enter", typed + b"\n")
    assert terminal.finish() == 0
    phrase = typed or re.search(rb"is ((\w{5}-){4}\w{5}) ", terminal.screen)[1]
    assert run("age", "-d", "-j", "batchpass", "m.age", AGE_PASSPHRASE=phrase.decode()) == b"hello"
    terminal = Terminal("age", "-d", "m.age")
    terminal.answer(b"Enter passphrase", phrase + b"\n")
    assert terminal.finish() == 0
    assert b"hello" in terminal.screen


@pytest.mark.skipif(not shutil.which("chezmoi"), reason="chezmoi is not on the PATH")
def test_chezmoi(pkx):
    home = os.environ["HOME"]
    os.makedirs(f"{home}/.config/chezmoi")
    write(
        f"{home}/.config/chezmoi/chezmoi.toml",
        f'encryption = "age"\nuseBuiltinAge = false\n[age]\ncommand = "pkx-age"\n'
        f'identity = "{os.path.abspath("k")}"\nrecipient = "{age_key("k")}"\n',
    )
    secret = write(f"{home}/.netrc", "password one\n")
    shell(f"chezmoi add --encrypt {secret}; EDITOR='sed -i s/one/two/' chezmoi edit {secret}")
    shell(f"rm {secret}; chezmoi apply --force")
    assert read(secret) == b"password two\n"
    assert shell(f"age -d -i k $(chezmoi source-path {secret})").stdout == b"password two\n"
