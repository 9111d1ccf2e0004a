"""Passphrases typed at a terminal."""

import base64
import hashlib
import hmac
import re
import subprocess

import pytest
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from support import ROOT, read, write
from test_terminal import Terminal

FROZEN = ROOT / "tests/data/format-1/files"
PHRASE = read(FROZEN / "phrase.txt").strip()


def answer_in_turn(terminal, prompt, answers):
    for count, typed in enumerate(answers, 1):
        terminal.watch(lambda count=count: terminal.screen.count(prompt) == count)
        terminal.answer(prompt, typed + b"\n")
    return terminal.finish()


def cheaply_locked(content):
    """An age file under the passphrase, at the least cost that scrypt has."""

    def letters(data):
        return base64.b64encode(data).rstrip(b"=")

    def derived(salt, label):
        return hmac.digest(hmac.digest(salt, key, "sha256"), label + b"\1", "sha256")

    key = salt = nonce = bytes(16)
    lock = hashlib.scrypt(PHRASE, salt=b"age-encryption.org/v1/scrypt" + salt, n=2, r=8, p=1)
    wrapped = ChaCha20Poly1305(lock[:32]).encrypt(bytes(12), key, None)
    header = b"age-encryption.org/v1\n-> scrypt %b 1\n%b\n---" % (letters(salt), letters(wrapped))
    mac = hmac.digest(derived(b"", b"header"), header, "sha256")
    payload = ChaCha20Poly1305(derived(nonce, b"payload")).encrypt(bytes(11) + b"\1", content, None)
    return header + b" " + letters(mac) + b"\n" + nonce + payload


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
    write("locked", cheaply_locked(read("id")))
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
