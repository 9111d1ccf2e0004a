"""Objects that format 1 wrote. Every later build must open them; never make them again."""

import pytest
import reference_reader
from support import ROOT, read, write

FROZEN = ROOT / "tests/data/format-1/files"
MESSAGE = read(FROZEN / "message.txt")
PHRASE = ["--passphrase-file", FROZEN / "phrase.txt"]
NAMES = sorted(path.stem for path in FROZEN.glob("*.key") if path.stem != "protected")


@pytest.mark.parametrize("name", NAMES)
def test_keys_and_their_files(pkx, name):
    key = FROZEN / f"{name}.key"
    # Rebuilding a public key checks it against the stored fingerprint, so large ones are not kept.
    public = write("public", pkx("pubkey", key).stdout)
    if (FROZEN / f"{name}.pub").exists():
        public = FROZEN / f"{name}.pub"
        assert read(public) == read("public")
    (uses,) = (
        scheme["uses"]
        for scheme in pkx.json("schemes", "--json", pkx.json("inspect", "--json", key)["scheme"])[
            "schemes"
        ]
    )
    if "encrypt" in uses:
        assert pkx("decrypt", "-i", key, FROZEN / f"{name}.pkx").stdout == b"Format 1.\n"
    if "sign" in uses:
        pkx("verify", "-r", public, "--signature", FROZEN / f"{name}.sig", data=MESSAGE)


def test_every_listed_scheme_is_frozen(pkx):
    keys = FROZEN.parent.rglob("*.key")
    frozen = {pkx.json("inspect", "--json", key)["scheme"] for key in keys}
    assert {scheme["name"] for scheme in pkx.json("schemes", "--json")["schemes"]} <= frozen


@pytest.mark.parametrize("name", ["binary.pkx", "armor.pkx", "json.pkx"])
def test_spellings_and_a_protected_key(pkx, name):
    assert pkx("decrypt", "-i", FROZEN / "protected.key", *PHRASE, FROZEN / name).stdout == MESSAGE


def test_a_passphrase_and_a_key_line(pkx):
    assert pkx("decrypt", *PHRASE, FROZEN / "passphrase.pkx").stdout == MESSAGE
    assert pkx("pubkey", FROZEN / "line.txt").stdout == read(FROZEN / "cs-ristretto255.pub")


def test_signed_files_and_thresholds(pkx):
    teams = FROZEN.parent / "teams"
    xwing = ["decrypt", "-i", FROZEN / "xwing.key"]
    done = pkx(*xwing, "--from", FROZEN / "ed25519.pub", teams / "signed.pkx")
    assert done.stdout == bytes(300_000)
    assert pkx(*xwing, teams / "share.pkx").stdout == read(teams / "opened.share")
    opening = ["--share", teams / "share.pkx", "--from", FROZEN / "xwing.pub"]
    assert pkx(*xwing, *opening, teams / "threshold.pkx").stdout == b"Format 1.\n"


def test_the_second_reader_agrees():
    key = read(FROZEN / "cs-ristretto255.key")
    assert reference_reader.decrypt(key, read(FROZEN / "binary.pkx")) == MESSAGE


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("age-keys.pkx", "age/x25519.txt"),
        ("age-keys.pkx", "age/hybrid.txt"),
        ("pkx-keys.age", "files/cs-ristretto255.key"),
        ("pkx-keys.age", "files/xwing.key"),
    ],
)
def test_stanzas_that_the_other_container_carries(pkx, name, key):
    done = pkx("decrypt", "-i", FROZEN.parent / key, FROZEN.parent / "age" / name)
    assert done.stdout == b"Format 1.\n"
