"""Every recipe in docs/guide.md, as it is written there."""

import re
from pathlib import Path

import pytest
from support import KIB, ROOT, noise, read, shell, write
from test_terminal import Terminal

RECIPES = re.findall(r"^```sh\n(.*?)^```", (ROOT / "docs/guide.md").read_text(), re.M | re.S)

STAND_INS = {
    "pg_dump": 'echo "-- the database $1"',
    "editor": 'echo "ADDED=$(wc -l < "$1")" >> "$1"',
    # Each machine is a folder, and nothing leaves this one.
    "ssh": """while [[ $1 == -* ]]; do shift; done
              cd "$MACHINES/$1" && shift
              [[ $1 == -- ]] && shift
              exec bash -c "$*" """,
}


@pytest.fixture
def scene(pkx, monkeypatch):
    """What the recipes take for granted."""
    for folder in ("bin", "documents", "archive", "hosts/east", "hosts/west"):
        Path(folder).mkdir(parents=True)
    for name, script in STAND_INS.items():
        write(f"bin/{name}", f"#!/usr/bin/env bash\n{script}\n").chmod(0o755)
    for number in range(12):
        write(f"documents/{number}", noise(100 * KIB, number))
    write("archive/film", noise(250 * KIB))
    write("access.log", "GET /\n" * 5000)
    write("contract.pdf", noise(2000))
    write("machines", "east\nwest\n")
    for name in ("bob", "carol", "dave", "erin"):
        pkx("keygen", "-o", name)
    shell("ssh-keygen -q -t ed25519 -N '' -f frank-id_ed25519")
    Path.home().mkdir(exist_ok=True)
    write(Path.home() / ".gitconfig", "[user]\nname = Alice\nemail = alice@example.org\n")
    monkeypatch.setenv("PATH", str(Path("bin").resolve()), prepend=":")
    for name, value in {
        "VISUAL": "editor",
        "GIT_PAGER": "cat",
        "SHELL": "/bin/bash",
        "PARALLEL": "--will-cite",
        "MACHINES": str(Path("hosts").resolve()),
        "PART_SIZE": "64k",
        "RANGE_SIZE": "9000",
    }.items():
        monkeypatch.setenv(name, value)


def test_the_recipes_do_what_the_guide_says(pkx, scene):
    write("recipes", "".join(RECIPES))
    terminal = Terminal("-e", "-o", "pipefail", "recipes", program=["bash"], TERM="dumb")
    terminal.watch(lambda: b"New passphrase" in terminal.screen or terminal.child.poll())
    assert terminal.child.poll() is None, terminal.screen.decode()
    terminal.answer(b"New passphrase", b"two words\n")
    terminal.answer(b"Repeat", b"two words\n")
    assert terminal.finish() == 0, terminal.screen.decode()
    screen = terminal.screen.decode()

    shell("diff -r documents restored/documents; diff -r archive unpacked/archive")
    assert read("restored/shop.sql") == b"-- the database shop\n"
    salvaged = shell("tar -t --ignore-zeros -f salvaged.tar || true").stdout.split()
    assert 9 <= len(salvaged) < 13
    assert read("recovered.key") == read("backup.key")

    assert "+ADDED=1" in screen
    secret = "project/secrets/production.env.pkx"
    assert pkx("decrypt", "-i", "dave.key", secret).stdout.endswith(b"ADDED=1\nADDED=2\n")
    pkx("decrypt", "-i", "carol.key", secret, code=3)
    pkx("decrypt", "-i", "carol.key", "-i", "bob.key", "backup.key.pkx", code=3)
    pkx("decrypt", "-i", "dave.key", "-i", "bob.key", "backup.key.pkx")
    (old,) = Path.home().glob(".config/pkx/old/*.key")
    pkx("decrypt", "-i", old, secret, code=3)
    assert b"+DATABASE_PASSWORD=change-me" in shell("git -C project log -p").stdout

    contract = read("contract.pdf")
    assert read("received.pdf") == contract
    assert pkx("age", "-d", "-i", "frank-id_ed25519", "contract.pdf.age").stdout == contract
    phrase = ["--passphrase-file", write("phrase", "two words")]
    assert pkx("decrypt", *phrase, "contract-locked.pdf.age").stdout == contract

    assert all(list(Path("hosts", host, "archive-parts").iterdir()) for host in ("east", "west"))
    assert sum(map(int, screen.split()[-4:])) == 5000
