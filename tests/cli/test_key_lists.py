"""Files of joined keys, and paths in a list."""

import itertools
import os
from pathlib import Path

import pytest
from support import read, shell, write

pytestmark = pytest.mark.usefixtures("keys")

SPELLINGS = ("binary", "json", "armor")


def count(pkx, *options, **more):
    sealed = pkx("encrypt", *options, "bob.pub", **more).stdout
    return len(pkx.json("inspect", "--json", data=sealed)["recipients"])


def spelled(pkx, name):
    return [pkx("convert", "--format", spelling, name).stdout for spelling in SPELLINGS]


def test_joined_public_keys_in_every_pair_of_spellings(pkx):
    alice, bob = (
        [*spelled(pkx, name), pkx("pubkey", "--line", name).stdout]
        for name in ("alice.pub", "bob.pub")
    )
    for first, second in itertools.product(alice, bob):
        assert count(pkx, "-R", write("team", first + second)) == 2
        pkx.refuses(4, "-R", "encrypt", "-r", "team")
    as_saved = b"# team\n" + alice[1].strip() + b"\xef\xbb\xbf" + bob[2] + alice[2]
    assert count(pkx, "-R", write("team", as_saved.replace(b"\n", b"\r\n"))) == 2
    for whole in bob:
        pkx("encrypt", "-R", write("team", alice[1] + whole[:-40]), code=4)
        pkx("encrypt", "-R", write("team", whole[:-40] + alice[1]), code=4)
    pkx.refuses(2, "secret key", "encrypt", "-R", write("team", alice[1] + read("bob.key")))


def test_joined_secret_keys_of_every_kind(pkx):
    shell("ssh-keygen -q -t ed25519 -N '' -f id")
    for name in ("alice", "bob", "id"):
        pkx("encrypt", "-r", f"{name}.pub", "-o", f"{name}.pkx")
    for first, last in itertools.product(spelled(pkx, "alice.key"), spelled(pkx, "bob.key")):
        write("all", first + read("id") + last).chmod(0o600)
        pkx("decrypt", "-i", "all", "--check", "--batch", "alice.pkx", "bob.pkx", "id.pkx")


def test_joined_secret_keys_are_never_rewritten_as_one(pkx):
    for first, last in itertools.product(spelled(pkx, "alice.key"), spelled(pkx, "bob.key")):
        write("all", first + last).chmod(0o600)
        pkx("passwd", "--remove", "all", code=4)
        assert read("all") == first + last
    write("all", read("alice.key") + read("bob.key"))
    pkx.refuses(4, "several keys", "sign", "-i", "all")


def test_paths_are_from_the_list_and_may_lead_to_lists(pkx):
    Path("team/ssh-keys").mkdir(parents=True)
    write("team/ssh-keys/a#1.pub", read("alice.pub"))
    write("team/admins", "ssh-keys/a#1.pub  # Alice\r\n")
    write("team/again", "./admins\n")
    write("team/all", f"admins\nagain\n../bob.pub\n{Path('bob.pub').resolve()}\n")
    os.symlink("team/all", "link")
    assert count(pkx, "-R", "team/all") == count(pkx, "-R", "link") == 2
    assert count(pkx, "-R", "-", data=b"alice.pub\n") == 1
    pkx.refuses(2, "also an input", "encrypt", "-R", "link", "--force", "-o", "team/admins")
    pkx.refuses(1, "line 1", "age", "-R", "team/all")


def test_no_line_of_a_list_is_passed_over(pkx):
    os.mkfifo("pipe")
    write("other", "list\n")
    armor = pkx("pubkey", "-a", "alice.pub").stdout.decode()
    for code, words, line in [
        (4, "include itself", "list"),
        (4, "include itself", "other"),
        (4, "line 2", "bob.pbu"),
        (4, "line 2", "bob.pbu\n" + armor),
        (2, "a pipe", "pipe"),
        (2, "a folder", "."),
        (2, "secret key", "bob.key"),
    ]:
        said = pkx.refuses(code, words, "encrypt", "-R", write("list", f"alice.pub\n{line}\n"))
        assert "pbu" not in said.stderr
    pkx.refuses(4, "line 1", "encrypt", "-R", write("list", "bob.pbu\n" + armor))
    pkx.refuses(4, "line 1", "encrypt", "-r", write("list", "bob.pub\n" + armor))
    for depth in range(20):
        write(f"level{depth}", f"level{depth + 1}\n")
    pkx.refuses(4, "16 levels", "encrypt", "-R", "level0")


def test_signers_come_in_the_same_lists(pkx):
    shell("ssh-keygen -q -t ed25519 -N '' -f id")
    pkx("keygen", "-s", "cs", "-o", "mute")
    write("m", "hello")
    write("more", b"carol@example.org " + read("id.pub"))
    write("signers", read("alice.pub") + b"more\n")
    for key, code in (("alice.key", 0), ("id", 0), ("bob.key", 4)):
        pkx("sign", "-i", key, "--force", "-o", "m.sig", "m")
        pkx("verify", "-R", "signers", "m", code=code)
    for option in ('valid-before="20000101"', 'namespaces="git"', "cert-authority"):
        write("more", f"carol@example.org {option} ".encode() + read("id.pub"))
        pkx.refuses(2, "does not enforce", "verify", "-R", "signers", "m")
    write("more", "bob.pub\nmute.pub\n")
    pkx.refuses(2, "mute.pub: a key of scheme cs", "verify", "-R", "signers", "m")
