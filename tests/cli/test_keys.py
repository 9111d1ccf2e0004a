"""Making, naming and protecting keys, and text files as people save them."""

import gzip
import os
import textwrap
from pathlib import Path

import pytest
from support import ROOT, Frame, folder_state, read, shell, write
from test_terminal import Terminal

pytestmark = pytest.mark.usefixtures("keys")

SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "blank lines": lambda text: "\n" + text + "\n \n\n",
    "no final newline": lambda text: text.rstrip("\n"),
    "indented": lambda text: textwrap.indent(text, "    "),
    "trailing spaces": lambda text: text.replace("\n", " \t\n"),
}


def test_the_default_key(pkx, monkeypatch):
    pkx.refuses(2, "pkx keygen", "encrypt", data=b"hi")
    pkx("keygen")
    folder = Path.home() / ".config/pkx"
    assert (folder / "default.key").stat().st_mode & 0o777 == 0o600
    done = pkx("encrypt", data=b"hi")
    assert "default key" in done.stderr
    assert pkx("decrypt", data=done.stdout).stdout == b"hi"
    assert pkx("encrypt", "--quiet", data=b"hi").stderr == ""
    assert pkx("pubkey").stdout == read(folder / "default.pub")

    write(folder / "default.pub", read("bob.pub"))
    pkx.refuses(2, "does not belong", "encrypt", data=b"hi")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(Path.cwd() / "elsewhere"))
    pkx("decrypt", data=done.stdout, code=3)


@pytest.mark.parametrize("spelling", ["binary", "json", "armor"])
def test_keygen_never_replaces_a_secret_key(pkx, spelling):
    pkx("keygen", "-o", "k", "--format", spelling)
    before = folder_state()
    pkx("keygen", "-o", "k", code=2)
    pkx.refuses(2, "secret key", "keygen", "-o", "k", "--force")
    assert folder_state() == before


def test_large_keys_are_binary_and_rebuild(pkx):
    pkx("keygen", "-s", "cs-smes:9", "-o", "k", "--allow-weak")
    facts = pkx.json("inspect", "--json", "k.pub")
    assert (facts["format"], facts["scheme"]) == ("binary", "cs-smes:9")
    assert pkx.json("inspect", "--json", "k.key")["fingerprint"] == facts["fingerprint"]
    assert pkx("pubkey", "k.key").stdout == read("k.pub")
    pkx.refuses(2, "too large for one line", "pubkey", "--line", "k.pub")


def test_weakness_must_be_asked_for(pkx):
    pkx.refuses(2, "--allow-weak", "keygen", "-s", "smes:7", "-o", "weak")
    pkx("keygen", "-s", "smes:7", "-o", "weak", "--allow-weak")
    pkx.refuses(2, "--allow-weak", "encrypt", "-r", "weak.pub")
    sealed = pkx("encrypt", "-r", "weak.pub", "--allow-weak", data=b"hi").stdout
    assert pkx("decrypt", "-i", "weak.key", data=sealed).stdout == b"hi"

    pkx.refuses(2, "--allow-weak", "keygen", "-s", "cs-smes:9", "-o", "k")
    for scheme in ("cs", "cs-smes", "smes", "cs-smes:9"):
        pkx("keygen", "-s", scheme, "-o", scheme, "--allow-weak")
    for other, words in (("cs", "quantum"), ("smes", "experimental"), ("cs-smes:9", "weak scheme")):
        mixed = ["encrypt", "-r", "cs-smes.pub", "-r", f"{other}.pub"]
        assert "--allow-weak" in pkx.refuses(2, words, *mixed).stderr
        pkx(*mixed, "--allow-weak")
    said = pkx("encrypt", "-r", "alice.pub", "-r", "cs.pub").stderr.splitlines()
    assert ["not quantum-resistant" in line for line in said] == [True]
    write("phrase", "words")
    pkx.refuses(
        2, "--allow-weak", "encrypt", "-r", "alice.pub", "-p", "--passphrase-file", "phrase"
    )


def test_keys_of_the_wrong_kind_are_named(pkx):
    sealed = pkx("encrypt", "-r", "alice.pub").stdout
    pkx.refuses(2, "it is a public key", "decrypt", "-i", "alice.pub", data=sealed)
    pkx.refuses(2, "it is a secret key", "encrypt", "-r", "alice.key")
    pkx("keygen", "-s", "ed25519", "-o", "signer")
    pkx.refuses(2, "cannot be used to encrypt", "encrypt", "-r", "signer.pub")
    pkx.refuses(2, "did you mean 'cs:ristretto255'", "keygen", "-s", "cs:ristreto255")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty"),
        (b"age-encryption.org/v1\n-> X25519 abc\n", "age header is cut short"),
        (b"age-encryption.org/v2\n", "version 1"),
        (b"age-encryption.org/v1\r\n", "text mode"),
        (b"-----BEGIN AGE ENCRYPTED FILE-----\nYWdl\n", "no END line"),
        (b"-----BEGIN EC PRIVATE KEY-----\n", "another tool's secret key"),
        (b"-----BEGIN PGP MESSAGE-----\n\nhQEM\n", "PGP"),
        (b"\x85\x01\x0c\x03" + bytes(40), "PGP"),
        (b"\x8c\x0d\x04\x09\x03\x02" + bytes(40), "PGP"),
        ('{"format": "pkx"}'.encode("utf-16"), "UTF-16"),
        (b"\x89pkx\n\x1a\n\x01\x04", "text mode"),
        (b"\x89pkx\r\n\x1a\n\x02\x04", "version 2"),
        (b'{"format": "pkx", "version": 2}', "version 2"),
        (b'{"name": "other"}', "not a pkx object"),
        (b'```json\n{"format": "pkx"}\n```', "before the JSON"),
        (b"plain words", "plain text, where"),
        (b"\x01\x02\x03 no magic", "not a pkx file"),
        (b"\n<!DOCTYPE html>\n<p>pkx1:xwing:AAAA", "a web page"),
        (b'<?xml version="1.0"?><Error>AccessDenied', "XML document"),
        (b"{\\rtf1\\ansi -----BEGIN PKX PUBLIC KEY-----\\", "rich text"),
        (b"%PDF-1.7\n", "PDF"),
        (gzip.compress(b"text", mtime=0), "gzip"),
        (b"a".ljust(257, b"\0") + b"ustar\0\n-----BEGIN PKX CIPHERTEXT-----\n", "tar archive"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (bytes(600), "zero bytes"),
        ("\u2014\u2013BEGIN PKX CIPHERTEXT\u2014\u2013\n".encode(), "five plain hyphens"),
        (b"Here: -----BEGIN PKX CIPHERTEXT-----\n", "before the armor's BEGIN"),
    ],
)
def test_foreign_files_are_named(pkx, content, words):
    write("file", content).chmod(0o600)
    pkx.refuses(4, words, "decrypt", "-i", "alice.key", "file")
    pkx.refuses(4, words, "decrypt", "-i", "file")


@pytest.mark.parametrize("way", SAVED_AS)
def test_text_as_people_save_it(pkx, way):
    def saved(name, *arguments):
        return write(name, SAVED_AS[way](pkx(*arguments).stdout.decode()))

    write("m", "hello")
    line = saved("line", "pubkey", "--line", "alice.key")
    for spelling in ("json", "armor"):
        public = saved("public", "convert", "--format", spelling, "alice.pub")
        secret = saved("secret", "convert", "--format", spelling, "alice.key")
        for recipient in (["-r", public], ["-r", line], ["-R", line]):
            sealed = saved("sealed", "encrypt", *recipient, "--format", spelling, "m")
            assert pkx("decrypt", "-i", secret, sealed).stdout == b"hello"


def test_recipient_lists(pkx):
    alice, bob = (pkx("pubkey", "--line", f"{n}.pub").stdout.decode() for n in ("alice", "bob"))
    write("team", f"# the team\n\n{alice.strip()}  # Alice\n{bob}{alice}")
    sealed = pkx("encrypt", "-R", "team", "-r", bob.strip(), data=b"hi").stdout
    assert len(pkx.json("inspect", "--json", data=sealed)["recipients"]) == 2
    assert pkx("decrypt", "-i", "alice.key", data=sealed).stdout == b"hi"

    pkx("keygen")
    write("nobody", "# all have left\n")
    pkx.refuses(2, "empty", "encrypt", "-R", "nobody")
    pkx.refuses(2, "empty", "encrypt", "-r", "")
    write("typo", alice + bob[:40] + bob[41:])
    pkx.refuses(4, "line 2", "encrypt", "-R", "typo")
    for at in range(5, len(alice) - 1, 53):
        typo = alice[:at] + ("A" if alice[at] != "A" else "B") + alice[at + 1 : -1]
        pkx("encrypt", "-r", typo, code=4)


def test_an_invalid_key_with_a_good_checksum_is_refused(pkx):
    frame = Frame.decode("public-key", pkx("convert", "--format", "binary", "alice.pub").stdout)
    for body in (bytes(len(frame.body)), frame.body + b"\0"):
        frame.body = body
        pkx("encrypt", "-r", write("bad.pub", frame.encode()), code=4)


def test_keys_from_pipes_are_read_once(pkx):
    shell("echo hi | pkx encrypt -r <(cat alice.pub) -o m.pkx")
    assert shell("pkx decrypt -i <(cat bob.key) -i <(cat alice.key) m.pkx").stdout == b"hi\n"
    assert pkx("decrypt", "-i", "-", "m.pkx", data=read("alice.key")).stdout == b"hi\n"
    for both in (["-i", "-"], ["-i", "/dev/stdin", "-"], ["--passphrase-fd", "0"]):
        pkx.refuses(2, "standard input", "decrypt", *both, data=read("alice.key"))


def test_a_readable_secret_key_draws_a_warning_whose_remedy_works(pkx):
    os.rename("alice.key", "it's.key")
    os.chmod("it's.key", 0o644)
    shell(pkx("pubkey", "it's.key").stderr.split("run: ")[1])
    assert pkx("pubkey", "it's.key").stderr == ""


def test_passphrase_files(pkx):
    phrase = " caf\u00e9 au lait "
    write("lf", phrase + "\n")
    sealed = pkx("encrypt", "-p", "--passphrase-file", "lf", data=b"hi").stdout
    write("windows", "\ufeff" + phrase.replace("\u00e9", "e\u0301") + "\r\n \r\n")
    write("m.pkx", sealed)
    assert shell("pkx decrypt --passphrase-fd 3 m.pkx 3< windows").stdout == b"hi"
    pkx("decrypt", "--passphrase-file", write("trimmed", phrase.strip()), "m.pkx", code=3)
    pkx.refuses(2, "empty", "encrypt", "-p", "--passphrase-file", write("empty", "\n"))
    pkx.refuses(2, "one line", "encrypt", "-p", "--passphrase-file", write("two", "a\nb\n"))
    pkx.refuses(2, "UTF-8", "encrypt", "-p", "--passphrase-file", write("latin-1", b"caf\xe9"))
    for needs_one in (["decrypt", "m.pkx"], ["encrypt", "-p"], ["keygen", "-p", "-o", "k"]):
        pkx.refuses(2, "--passphrase-file or --passphrase-fd", *needs_one)
    assert not Path("k.key").exists()


def test_passwd_sets_changes_and_removes(pkx):
    original = read("alice.key")
    write("m.pkx", pkx("encrypt", "-r", "alice.pub", "-r", "bob.pub", data=b"hi").stdout)
    write("one", "first")
    write("two", "second")
    pkx("passwd", "alice.key", "--new-passphrase-file", "one")
    assert pkx.json("inspect", "--json", "alice.key")["type"] == "protected-key"
    assert pkx("decrypt", "-i", "alice.key", "-i", "bob.key", "m.pkx").stdout == b"hi"
    pkx("passwd", "alice.key", "--passphrase-file", "one", "--new-passphrase-file", "two")
    pkx("decrypt", "-i", "alice.key", "--passphrase-file", "one", "m.pkx", code=3)
    pkx("passwd", "alice.key", "--remove", "--passphrase-file", "two")
    assert read("alice.key") == original
    assert os.stat("alice.key").st_mode & 0o777 == 0o600


def test_a_batch_and_rekey_with_a_passphrase(pkx):
    shell("echo words > phrase; echo 1 > a; echo 2 > b")
    phrase = ["--passphrase-file", "phrase"]
    pkx("encrypt", "-p", *phrase, "--batch", "a", "b")
    pkx("decrypt", *phrase, "--batch", "-o", "out", "a.pkx", "b.pkx")
    assert read("out/a") + read("out/b") == b"1\n2\n"
    pkx.refuses(2, "--force", "rekey", *phrase, "-r", "bob.pub", "a.pkx")


def test_a_key_that_shares_a_half_does_not_displace_the_real_one(pkx):
    alice, bob = (
        Frame.decode("public-key", pkx("pubkey", "--format", "binary", f"{name}.pub").stdout)
        for name in ("alice", "bob")
    )
    alice.body = alice.body[:-32] + bob.body[-32:]
    write("twin.pub", alice.encode())
    pkx("encrypt", "-r", "twin.pub", "-r", "alice.pub", "-o", "m.pkx", data=b"hi")
    assert pkx("decrypt", "-i", "alice.key", "m.pkx").stdout == b"hi"
    pkx.refuses(2, "lose access", "rekey", "-i", "alice.key", "-r", "twin.pub", "m.pkx")


def test_a_secret_key_of_the_wrong_size_is_refused_in_either_container(pkx):
    frame = Frame.decode("secret-key", pkx("convert", "--format", "binary", "alice.key").stdout)
    frame.body = frame.body[:32]
    for container in ("binary", "age"):
        sealed = pkx("encrypt", "-r", "alice.pub", "--format", container).stdout
        pkx.refuses(4, "wrong size", "decrypt", "-i", write("short", frame.encode()), data=sealed)


@pytest.mark.parametrize(
    "name", ["ssh-backups-recipient-for-the-production-team", "age1backup", "age1 k.pub", "pkx1"]
)
def test_a_file_whose_name_starts_like_a_key(pkx, name):
    sealed = pkx("encrypt", "-r", write(name, read("alice.pub")), data=b"hi").stdout
    assert pkx("decrypt", "-i", "alice.key", data=sealed).stdout == b"hi"


def test_keygen_shows_the_fingerprint_and_a_way_to_share(pkx):
    said = pkx("keygen", "-o", "-my key").stderr
    assert pkx.json("inspect", "--json", "./-my key.pub")["fingerprint"] in said
    assert shell(said.split("the line from: ")[1]).stdout.startswith(b"pkx1:xwing:")


def test_pubkey_takes_only_the_true_public_half_in_place_of_a_passphrase(pkx):
    frozen = ROOT / "tests/data/format-1/files"
    write("k.key", read(frozen / "protected.key")).chmod(0o600)
    public = read(frozen / "cs-ristretto255.pub")
    for beside in (read("bob.pub"), public[:-30], b""):
        write("k.pub", beside)
        pkx.refuses(2, "a passphrase is needed", "pubkey", "k.key")
    write("k.pub", public)
    assert pkx("pubkey", "k.key").stdout == public
    pkx("pubkey", "k.key", "--format", "armor", "--force", "-o", "k.pub")


def test_a_web_page_is_named_wherever_a_key_belongs(pkx):
    write("page", "<html>\n<body>Sign in</body>\n</html>\n").chmod(0o600)
    for use in (["encrypt", "-r"], ["encrypt", "-R"], ["pubkey"], ["inspect"], ["sign", "-i"]):
        pkx.refuses(4, "a web page", *use, "page")


def test_a_folder_gets_advice_that_fits(pkx):
    os.mkdir("folder")
    for words, *use in [
        ("secret key inside", "decrypt", "-i"),
        ("*.pub", "encrypt", "-r"),
        ("*.pub", "encrypt", "-R"),
        ("a file inside", "inspect"),
        ("a file inside", "encrypt", "--passphrase-file"),
    ]:
        said = pkx.refuses(1, "folder is a folder", *use, "folder").stderr
        assert words in said
        assert "tar" not in said


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("enc", "'encrypt'?"),
        ("DECRYPT", "'decrypt'?"),
        ("decryption", "'decrypt'?"),
        ("-d", "'decrypt'?"),
        ("--gen-key", "'keygen'?"),
        ("rotate", "'keygen --rotate' or 'rekey'?"),
        ("cast", "'vote cast'?"),
        ("agree recv", "'receive'?"),
        ("encrypt --recip", "'--recipient' or '--recipients-file'?"),
        ("sing", "'sign'?"),
        ("rm", "hint: see"),
        ("zip", "hint: see"),
    ],
)
def test_an_unknown_word_gets_a_likely_suggestion_or_none(pkx, typed, meant):
    pkx.refuses(2, meant, *typed.split())


@pytest.mark.parametrize("command", ["decrypt -i alice.key", "inspect", "encrypt -r -"])
def test_waiting_on_a_terminal_is_said(command):
    terminal = Terminal(*command.split(), *(["bob.pub"] if command.endswith("-") else []))
    terminal.answer(b"reading from the terminal", b"\x04")
    assert terminal.finish() != 0


def test_schemes_leads_with_sound_choices(pkx):
    lead = pkx("schemes").stdout.decode().partition("\n\n")[0]
    names = [line.split()[0] for line in lead.splitlines()[1:]]
    listed = pkx.json("schemes", "--json", *names)
    assert names[0] == listed["default"]
    assert {scheme["tier"] for scheme in listed["schemes"]} == {"recommended"}
    assert pkx("schemes", "cs").stdout.startswith(b"SCHEME")
