"""Passphrases typed at a terminal."""

import re
import subprocess

import pytest
from support import ROOT, read, write
from test_terminal import Terminal

FROZEN = ROOT / "tests/data/format-1/files"
PHRASE = read(FROZEN / "phrase.txt").strip()


def answer_in_turn(terminal, prompt, answers):
    for count, typed in enumerate(answers, 1):
        terminal.watch(lambda count=count: terminal.screen.count(prompt) == count)
        terminal.answer(prompt, typed + b"\n")
    return terminal.finish()


@pytest.fixture
def ssh_key(pkx):
    """The cheapest to try, with a file for it."""
    subprocess.run(
        ["ssh-keygen", "-q", "-t", "ed25519", "-a", "1", "-N", PHRASE, "-f", "id"], check=True
    )
    pkx("encrypt", "-r", "id.pub", "-o", "m.age")
    return ["-i", "id", "m.age"]


@pytest.mark.parametrize("kind", ["pkx key", "ssh key", "age key", "pkx files"])
def test_a_mistyped_passphrase_gets_another_try(pkx, ssh_key, kind):
    arguments = {
        "pkx key": ["-i", FROZEN / "protected.key", FROZEN / "binary.pkx"],
        "ssh key": ssh_key,
        "age key": ["-i", "locked", "m.age"],
        "pkx files": ["--batch", FROZEN / "passphrase.pkx", "copy.pkx"],
    }[kind]
    write("copy.pkx", read(FROZEN / "passphrase.pkx"))
    if kind == "age key":
        pkx("keygen", "-o", "k")
        pkx("encrypt", "--force", "-r", "k.pub", "-o", "m.age", data=b"hi")
        phrase = ["--passphrase-file", FROZEN / "phrase.txt"]
        pkx("encrypt", "--format", "age", *phrase, "-o", "locked", "k.key")
    terminal = Terminal("decrypt", "--check", *arguments)
    assert answer_in_turn(terminal, b"Passphrase", [b"wrong", PHRASE]) == 0
    assert terminal.screen.count(b"Try again") == 1
    assert PHRASE not in terminal.screen


@pytest.mark.parametrize("answers", [[b"a", b"b", b"c"], [b"a", b""]])
def test_three_tries_or_an_empty_one_end_it(ssh_key, answers):
    terminal = Terminal("decrypt", "--check", *ssh_key)
    assert answer_in_turn(terminal, b"Passphrase", answers) == 3


def test_an_empty_answer_has_a_passphrase_made_that_must_be_typed_back(pkx):
    terminal = Terminal("encrypt", "-q", "-p", "-o", "m.pkx", write("m", "hello"))
    made = []
    for count in (1, 2):
        terminal.watch(lambda count=count: terminal.screen.count(b"New passphrase") == count)
        terminal.answer(b"New passphrase", b"\n")
        terminal.watch(lambda count=count: terminal.screen.count(b"Repeat") == count)
        made = re.findall(rb"125 random bits, is ((?:\w{5}-){4}\w{5})\r", terminal.screen)
        terminal.answer(b"Repeat", b"\n" if count == 1 else made[1] + b"\n")
    assert terminal.finish() == 0
    assert made[0] != made[1]
    assert pkx("decrypt", "--passphrase-file", write("p", made[1]), "m.pkx").stdout == b"hello"


def test_ctrl_d_makes_no_passphrase(pkx):
    terminal = Terminal("keygen", "-p", "-o", "k")
    terminal.answer(b"New passphrase", b"\x04")
    assert terminal.finish() == 2
