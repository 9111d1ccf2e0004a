"""Armor as it arrives in mail and chat."""

import textwrap
from pathlib import Path

import pytest
from support import KIB, MIB, folder_state, noise, read, write

pytestmark = pytest.mark.usefixtures("keys")

MESSAGE = noise(100 * KIB)


def letter(armor):
    return f"Hi Bob,\n\nhere it is \u2014 at last:\n\n{armor}\nBest,\n-- \nAlice <a@example.org>\n"


def quoted(text, mark="> "):
    return textwrap.indent(text, mark, lambda _: True)


ARRIVALS = {
    "letter": letter,
    "fence": lambda armor: f"# Notes\n\n```text\n{armor}```\n",
    "chat": lambda armor: f"```{armor.strip()}```",
    "quoted": quoted,
    "nested": lambda armor: "Carol wrote:\n" + quoted(quoted(quoted(letter(armor)), ">"), " > "),
    "windows": lambda armor: "\ufeff" + quoted(letter(armor)).replace("\n", "\r\n"),
    "long thread": lambda armor: "Received: by a relay\n" * 9000 + armor + "> earlier\n" * 9000,
}


def armored(pkx, container, message=MESSAGE):
    options = ["--format", "age"] if container == "age" else []
    return pkx("encrypt", "-r", "alice.pub", "-a", *options, data=message).stdout.decode()


@pytest.mark.parametrize("way", ARRIVALS)
def test_files_and_keys_are_found(pkx, way):
    def arrived(name, armor):
        return write(name, ARRIVALS[way](armor))

    secret = arrived("secret", pkx("convert", "-a", "alice.key").stdout.decode())
    public = arrived("public", pkx("pubkey", "-a", "alice.key").stdout.decode())
    assert pkx("pubkey", public).stdout == read("alice.pub")
    pkx("decrypt", "-i", "alice.key", data=pkx("encrypt", "-r", public).stdout)
    pkx.refuses(2, "holds a secret key", "encrypt", "-r", public, "--force", "-o", secret)
    for container in ("pkx", "age"):
        mail = arrived("mail", armored(pkx, container))
        assert pkx("decrypt", "-i", secret, mail).stdout == MESSAGE
        assert pkx("decrypt", "-i", secret, data=read(mail)).stdout == MESSAGE
        assert pkx.json("inspect", "--json", mail)["type"] == "ciphertext"
    pkx.refuses(1, "'pkx decrypt' takes it", "age", "-d", "-i", "alice.key", mail)


@pytest.mark.parametrize("container", ["pkx", "age"])
def test_a_second_object_is_refused(pkx, container):
    first = armored(pkx, container, b"one").encode()
    second = armored(pkx, "pkx", b"two")
    for mail in [
        first + armored(pkx, "age", b"two").encode(),
        first.strip() + second.encode(),
        first + quoted(letter(second)).encode(),
        b"See: " + second.encode() + first,
        *(
            first + pkx("convert", "--format", spelling, data=second.encode()).stdout
            for spelling in ("binary", "json")
        ),
    ]:
        assert (
            pkx.refuses(4, "second object", "decrypt", "-i", "alice.key", data=mail).stdout == b""
        )


@pytest.mark.parametrize("page", ["Notes\n{}", "{}Notes\n", "> {}"])
def test_the_other_text_is_never_rewritten_away(pkx, monkeypatch, page):
    monkeypatch.setenv("VISUAL", "truncate -s 1")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(Path.cwd()))
    Path("pkx").mkdir()
    key = page.format(pkx("convert", "-a", "alice.key").stdout.decode())
    write("pkx/default.key", key).chmod(0o600)
    for container in ("pkx", "age"):
        write(f"m.{container}", page.format(armored(pkx, container)))
    before = folder_state()
    rekey = ["rekey", "-r", "alice.pub", "--force"]
    for command in (rekey, [*rekey, "--batch"], ["edit"]):
        for name in ("m.pkx", "m.age"):
            pkx.refuses(2, "would lose", *command, name)
    pkx.refuses(2, "would lose", "passwd", "--remove")
    pkx.refuses(2, "would lose", "keygen", "--rotate")
    assert folder_state() == before
    assert pkx("decrypt", data=pkx(*rekey, "-o", "-", "m.pkx").stdout).stdout == MESSAGE


def test_a_key_beside_another_is_not_picked(pkx):
    mail = letter(pkx("pubkey", "-a", "alice.pub").stdout.decode())
    write("mail", mail + pkx("pubkey", "--line", "bob.pub").stdout.decode())
    pkx("encrypt", "-r", "mail", code=4)
    pkx.refuses(4, "second object", "pubkey", "mail")


def test_the_other_text_is_bounded(pkx):
    armor = armored(pkx, "pkx", b"hi").encode()
    filler = b"words\n" * (MIB // 5)
    pkx.refuses(4, "plain text", "decrypt", "-i", "alice.key", write("m", filler + armor))
    pkx.refuses(4, "1 MiB", "decrypt", "-i", "alice.key", write("m", armor + filler))
