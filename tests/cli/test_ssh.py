"""SSH keys and signatures, against the real age and ssh-keygen in both directions."""

import base64
import os
import shutil
import struct
from pathlib import Path

import pytest
from real_age import age_key, needs_age, run
from support import KIB, MIB, ROOT, noise, read, shell, write
from test_terminal import Terminal

pytestmark = pytest.mark.usefixtures("keys", "ssh_keys")
SIZES = [0, 1, *(edge * KIB + d for edge in (64, 128, 256, 512) for d in (-1, 0, 1))]
TYPES = ["ed25519", "rsa"]
PHRASE = "de\u0301ja\u0300 vu"  # not in NFC, which ssh-keygen does not apply
UNLOCK = ["--passphrase-file", "phrase"]
CIPHERS = [
    *(f"aes{bits}-{mode}" for bits in (128, 192, 256) for mode in ("ctr", "cbc")),
    *(f"{name}@openssh.com" for name in ("aes128-gcm", "aes256-gcm", "chacha20-poly1305")),
    "3des-cbc",
]


@pytest.fixture(scope="session")
def made_once(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ssh")
    for name, *options in (
        ("ed25519", "-t", "ed25519"),
        ("other", "-t", "ed25519"),
        ("ecdsa", "-t", "ecdsa"),
        ("rsa", "-t", "rsa", "-b", "2048"),
        ("short", "-t", "rsa", "-b", "2047"),
    ):
        run("ssh-keygen", *options, "-N", "", "-C", "me #1 at home", "-f", folder / name)
    run("ssh-keygen", "-s", folder / "ed25519", "-I", "me", folder / "other.pub")
    return folder


@pytest.fixture
def ssh_keys(pkx, made_once):
    shutil.copytree(made_once, ".", dirs_exist_ok=True)
    write("phrase", PHRASE)


def line_of(name):
    return " ".join(read(f"{name}.pub").decode().split()[:2])


def rewritten(name, *options, phrase=PHRASE):
    shutil.copy(name, "copy")
    run("ssh-keygen", "-p", "-N", phrase, "-a", "2", *options, "-f", "copy")
    return "copy"


def strings(*parts):
    return b"".join(struct.pack(">I", len(part)) + part for part in parts)


def made_up_line(kind, *fields):
    return f"{kind} {base64.b64encode(strings(kind.encode(), *fields)).decode()}"


def unarmored(text):
    return base64.b64decode(b"".join(text.splitlines()[1:-1]))


def edited(name, edit):
    """A copy of an armored file, with other bytes inside."""
    first, *_, last = read(name).splitlines(keepends=True)
    path = write("edited", first + base64.encodebytes(edit(unarmored(read(name)))) + last)
    path.chmod(0o600)
    return path


def their_signature(key, message, *options, namespace="file"):
    return run("ssh-keygen", "-Y", "sign", "-f", key, "-n", namespace, *options, data=message)


def they_verify(line, signature, message):
    options = ["-f", write("signers", f"me {line}"), "-I", "me", "-n", "file", "-s", signature]
    return run("ssh-keygen", "-Y", "verify", *options, data=message).decode()


@needs_age
@pytest.mark.parametrize("key", TYPES)
def test_both_ways_at_every_edge(pkx, key):
    for size in SIZES:
        message = noise(size)
        ours = pkx("encrypt", "-r", f"{key}.pub", data=message).stdout
        assert run("age", "-d", "-i", key, data=ours) == message
        theirs = run("age", "-R", f"{key}.pub", data=message)
        assert len(theirs) == len(ours)
        assert pkx("decrypt", "-i", key, data=theirs).stdout == message


@pytest.mark.parametrize("container", ["age", "binary", "json", "armor"])
def test_ssh_keys_stand_beside_others_in_every_container(pkx, container):
    recipients = ["-r", "rsa.pub", "-r", read("ed25519.pub").decode(), "-r", "alice.pub"]
    done = pkx("encrypt", *recipients, "--format", container, data=b"hi")
    assert "not quantum-resistant" in done.stderr
    assert pkx.json("inspect", "--json", data=done.stdout)["format"] == container
    for key in ("rsa", "ed25519", "alice.key"):
        assert pkx("decrypt", "-i", key, data=done.stdout).stdout == b"hi"
    pkx.refuses(3, "no given key", "decrypt", "-i", "other", "-i", "bob.key", data=done.stdout)


def test_authorized_keys_as_people_keep_it(pkx):
    options = r'command="echo \"a # b\" ssh-rsa AAAA",from="10.0.0.?, x",no-pty'
    lines = [
        "# the team",
        f"{options} {line_of('ed25519')} it's \"me",
        "",
        f"  {options}\t{line_of('rsa')}",
        f"restrict {line_of('other')} # laptop",
        f"{line_of('other')} the same again",
    ]
    write("list", "\ufeff" + "\r\n".join(lines))
    sealed = pkx("encrypt", "-R", "list", data=b"hi").stdout
    assert len(pkx.json("inspect", "--json", data=sealed)["recipients"]) == 3
    for key in ("ed25519", "rsa", "other"):
        assert pkx("decrypt", "-i", key, data=sealed).stdout == b"hi"
    for recipient in (lines[1], write("one", lines[1])):
        sealed = pkx("encrypt", "-r", recipient, data=b"hi").stdout
        assert pkx("decrypt", "-i", "ed25519", data=sealed).stdout == b"hi"
    pkx.refuses(2, "several lines", "encrypt", "-r", f"{line_of('rsa')} me\n{line_of('other')}")


def test_an_unusable_line_is_named(pkx):
    good, odd = line_of("ed25519"), b"\x7f" * 257
    for code, words, line in (
        (2, "'ecdsa-sha2-nistp256'", line_of("ecdsa")),
        (2, "'ssh-dss'", made_up_line("ssh-dss", odd, odd, odd, odd)),
        (2, "security key", made_up_line("sk-ssh-ed25519@openssh.com", bytes(32), b"ssh:")),
        (2, "certificate", line_of("other-cert")),
        (2, "cert-authority", f'principals="a,b",Cert-Authority {good}'),
        (2, "2,048 bits", line_of("short")),
        (4, "16,384 bits", made_up_line("ssh-rsa", b"\3", b"\x7f" * 2049)),
        (4, "not a valid RSA", made_up_line("ssh-rsa", b"\1", odd)),
        (4, "not a valid RSA", made_up_line("ssh-rsa", b"\3", odd + b"\2")),
        (4, "not a point", made_up_line("ssh-ed25519", bytes(32))),
        (4, "cut short", good[:-4]),
        (4, "mistyped", good.replace("ssh-ed25519", "ssh-rsa")),
        (4, "mistyped", f'command="unclosed {good}'),
        (4, "64 KiB", f"{good} {'x' * 64 * KIB}"),
        (4, "ssh-keygen -i", "---- BEGIN SSH2 PUBLIC KEY ----"),
        (4, "not a one-line", "bob"),
    ):
        done = pkx.refuses(code, words, "encrypt", "-R", write("list", f"{good}\n\n{line}\n"))
        assert "line 3" in done.stderr
    assert "b3Bl" not in pkx.refuses(2, "secret key", "encrypt", "-r", "ed25519").stderr


@pytest.mark.parametrize("key", TYPES)
def test_every_cipher_of_a_protected_key(pkx, key):
    sealed = pkx("encrypt", "-r", f"{key}.pub", data=b"hi").stdout
    wrong = ["--passphrase-file", write("wrong", "deja vu")]
    for cipher in CIPHERS:
        locked = rewritten(key, "-Z", cipher)
        assert pkx("decrypt", "-i", locked, *UNLOCK, data=sealed).stdout == b"hi"
        pkx.refuses(3, "the key copy", "decrypt", "-i", locked, *wrong, data=sealed)


def test_a_protected_key_is_asked_for_only_when_it_is_needed_and_once(pkx):
    locked = rewritten("ed25519")
    assert pkx("pubkey", locked).stdout.decode() == line_of("ed25519") + "\n"
    sealed = pkx("encrypt", "-r", "other.pub", data=b"hi").stdout
    pkx.refuses(3, "no given key", "decrypt", "-i", locked, data=sealed)
    pkx("encrypt", "-r", "ed25519.pub", "--batch", write("a", "1"), write("b", "2"))
    terminal = Terminal("decrypt", "-i", locked, "--batch", "-o", "out", "a.age", "b.age")
    terminal.answer(b"Passphrase for copy", PHRASE.encode() + b"\n")
    assert (terminal.finish(), terminal.screen.count(b"Passphrase")) == (0, 1)
    assert (read("out/a"), read("out/b")) == (b"1", b"2")


def test_keys_in_pem(pkx):
    sealed = pkx("encrypt", "-r", "rsa.pub", data=b"hi").stdout
    for spelling, phrase in (("PEM", ""), ("PKCS8", ""), ("PEM", PHRASE)):
        key = rewritten("rsa", "-m", spelling, phrase=phrase)
        assert pkx("decrypt", "-i", key, *UNLOCK, data=sealed).stdout == b"hi"
        assert pkx("pubkey", key, *UNLOCK).stdout.decode().strip() == line_of("rsa")
    wrong = ["--passphrase-file", write("wrong", "other")]
    pkx.refuses(3, "the key copy", "decrypt", "-i", key, *wrong, data=sealed)
    pkx.refuses(
        3, "no given key", "decrypt", "-i", key, data=pkx("encrypt", "-r", "other.pub").stdout
    )
    pkx.refuses(4, "ssh-keygen -p", "decrypt", "-i", rewritten("rsa", "-m", "PKCS8"))
    pkx.refuses(4, "neither RSA nor", "decrypt", "-i", rewritten("ecdsa", "-m", "PKCS8", phrase=""))


@needs_age
def test_an_ed25519_key_in_pkcs8(pkx):
    der = base64.b64encode(bytes.fromhex("302e020100300506032b657004220420") + noise(32)).decode()
    write("key", f"-----BEGIN PRIVATE KEY-----\n{der}\n-----END PRIVATE KEY-----\n")
    sealed = run("age", "-e", "-i", "key", data=b"hi")
    assert pkx("decrypt", "-i", "key", data=sealed).stdout == b"hi"


def test_a_short_rsa_key_is_read_so_that_it_can_open_old_files(pkx):
    assert pkx("pubkey", "short").stdout.decode().strip() == line_of("short")
    sealed = pkx("encrypt", "-r", "rsa.pub", data=b"hi").stdout
    assert pkx("decrypt", "-i", "short", "-i", "rsa", data=sealed).stdout == b"hi"


def test_secret_keys_that_are_unusable_or_damaged(pkx):
    def refused(code, words, key):
        pkx.refuses(code, words, "sign", "-i", key, *UNLOCK)

    refused(2, "ecdsa", "ecdsa")
    refused(2, "2,048 bits", "short")
    refused(4, "no END line", write("cut", read("rsa")[:500]))
    refused(4, "one key", write("two", read("rsa") + read("ed25519")))
    refused(4, "line breaks", write("joined", read("rsa").replace(b"\n", b" ")))
    refused(4, "1 MiB", write("long", read("rsa") + b"\n" * MIB))
    ours, theirs = (base64.b64decode(line_of(name).split()[1]) for name in ("ed25519", "other"))
    refused(4, "do not match", edited("ed25519", lambda b: b.replace(ours, theirs, 1)))
    refused(4, "fit together", edited("rsa", lambda b: b[:-50] + bytes([b[-50] ^ 1]) + b[-49:]))
    costly = edited(rewritten("ed25519"), lambda b: b.replace(b"\0\0\0\2\0", b"\0\0\x10\1\0", 1))
    refused(4, "4,096 rounds", costly)


@pytest.mark.parametrize("key", TYPES)
def test_an_altered_stanza_is_damage(pkx, key):
    sealed = pkx("encrypt", "-r", f"{key}.pub", data=b"hi").stdout
    version, stanza, body = sealed.split(b"\n", 2)
    for words, *lines in (
        ("altered", stanza, (b"B" if body.startswith(b"A") else b"A") + body[1:]),
        ("wrong shape", stanza + b" more", body),
        ("wrong shape", stanza, b"A" * 64, body),
    ):
        pkx.refuses(4, words, "decrypt", "-i", key, data=b"\n".join([version, *lines]))


@pytest.mark.parametrize("key", TYPES)
def test_signatures_both_ways_at_every_edge(pkx, key):
    verify = ["verify", "-r", f"{key}.pub", "--signature"]
    for size in SIZES:
        message = noise(size)
        ours = write("ours", pkx("sign", "-i", key, write("m", message)).stdout)
        fingerprint = they_verify(line_of(key), ours, message).split()[-1]
        theirs = write("theirs", their_signature(key, message))
        assert unarmored(read(ours)) == unarmored(read(theirs))
        assert fingerprint in pkx(*verify, theirs, data=message).stderr
        pkx.refuses(4, "does not match", *verify, theirs, data=message + b"!")
    write("short_hash", their_signature(key, message, "-O", "hashalg=sha256"))
    pkx("verify", "-r", line_of(key), "--signature", "short_hash", "m")
    assert pkx("sign", "-i", rewritten(key), *UNLOCK, "--format", "ssh", "m").stdout == read(ours)
    write("mailed", b"\xef\xbb\xbf\r\n" + read(theirs).replace(b"\n", b" \r\n"))
    pkx(*verify, "mailed", "m")


@pytest.mark.parametrize("scheme", ["xwing", "ed25519"])
def test_a_pkx_key_signs_for_ssh_keygen(pkx, scheme):
    pkx("keygen", "-s", scheme, "-o", "k")
    line = pkx("pubkey", "--ssh", "k.key").stdout.decode()
    assert pkx("pubkey", "--ssh", "k.pub").stdout.decode() == line
    pkx("sign", "-i", "k.key", "--format", "ssh", "-o", "sig", data=b"hi")
    assert "Good" in they_verify(line, "sig", b"hi")
    for signer in ("k.pub", line, pkx("pubkey", "--line", "k.pub").stdout.decode().strip()):
        pkx("verify", "-r", signer, "--signature", "sig", data=b"hi")
    pkx.refuses(4, "not by the given key", "verify", "-r", "bob.pub", "--signature", "sig")
    pkx("sign", "-i", "k.key", "-o", "own", data=b"hi")
    own = ["verify", "-r", line, "--signature", "own"]
    if scheme == "ed25519":
        pkx(*own, data=b"hi")
    else:  # the signature binds the whole key, of which the line has half
        pkx.refuses(4, "pkx's own format", *own, data=b"hi")


@needs_age
@pytest.mark.parametrize("scheme", ["xwing", "ed25519"])
def test_a_file_encrypted_to_the_signing_half_is_not_lost(pkx, scheme):
    pkx("keygen", "-s", scheme, "-o", "k")
    line = pkx("pubkey", "--ssh", "k.key").stdout.decode().strip()
    write("a.age", run("age", "-R", "other.pub", "-r", line, data=b"hi"))
    pkx("encrypt", "-r", "bob.pub", "-r", line, "--format", "binary", "-o", "b.pkx", data=b"hi")
    for name in ("a.age", "b.pkx"):
        assert pkx("decrypt", "-i", "k.key", name).stdout == b"hi"
        pkx.refuses(3, "no given key", "decrypt", "-i", "alice.key", name)
    pkx("passwd", "--new-passphrase-file", write("new", "words"), "k.key")
    terminal = Terminal("decrypt", "-i", "k.key", "--batch", "-o", "out", "a.age", "b.pkx")
    terminal.answer(b"Passphrase for k.key", b"words\n")
    assert (terminal.finish(), terminal.screen.count(b"Passphrase")) == (0, 1)
    pkx.refuses(
        3, "no given key", "decrypt", "-i", "k.key", data=pkx("encrypt", "-r", "rsa.pub").stdout
    )


def test_signatures_that_must_not_pass(pkx):
    def refused(code, words, signature, signer="ed25519.pub"):
        pkx.refuses(code, words, "verify", "-r", signer, "--signature", signature, data=b"hi")

    git = write("git", their_signature("ed25519", b"hi", namespace="git"))
    refused(4, "namespace 'git'", git)
    refused(
        4, "does not match", edited(git, lambda b: b.replace(strings(b"git"), strings(b"file")))
    )
    good = write("good", their_signature("ed25519", b"hi"))
    refused(4, "not by the given key", good, "other.pub")
    refused(2, "ecdsa", good, "ecdsa.pub")
    refused(4, "version 2", edited(good, lambda b: b[:9] + b"\2" + b[10:]))
    refused(4, "hash 'sha384'", edited(good, lambda b: b.replace(b"sha512", b"sha384")))
    refused(4, "does not match", edited(good, lambda b: b.replace(b"sha512", b"sha256")))
    refused(4, "extra bytes", edited(good, lambda b: b + b"\0"))
    refused(4, "cut short", edited(good, lambda b: b[:-1]))
    write("by_rsa", their_signature("rsa", b"hi"))
    tail = len(strings(strings(b"rsa-sha2-512", bytes(256))))
    sha1 = edited("by_rsa", lambda b: b[:-tail] + strings(strings(b"ssh-rsa", b[-256:])))
    refused(4, "algorithm 'ssh-rsa'", sha1, "rsa.pub")


@needs_age
def test_a_spelling_that_does_not_fit_the_key_is_refused(pkx):
    pkx("keygen", "-s", "elgamal", "-o", "old")
    age_key("id")
    for key in TYPES:
        for options in ([], ["--ssh"], ["--line"]):
            assert pkx("pubkey", key, *options).stdout.decode() == line_of(key) + "\n"
    for words, *arguments in (
        ("no spelling for --age", "pubkey", "--age", "ed25519"),
        ("no spelling for --ssh", "pubkey", "--ssh", "id"),
        ("SSH has no key", "pubkey", "--ssh", "old.pub"),
        ("cannot be combined", "pubkey", "--ssh", "--age", "alice.pub"),
        ("cannot be combined", "pubkey", "--ssh", "-a", "alice.pub"),
        ("SSH has no key", "sign", "-i", "old.key", "--format", "ssh"),
        ("only in OpenSSH's format", "sign", "-i", "ed25519", "--format", "json"),
        ("public key", "sign", "-i", "ed25519.pub"),
    ):
        pkx.refuses(2, words, *arguments)


def test_the_examples_in_the_docs_run(pkx):
    home = Path.home() / ".ssh"
    home.mkdir(parents=True)
    for suffix in ("", ".pub"):
        shutil.copy(f"ed25519{suffix}", home / f"id_ed25519{suffix}")
    write("authorized_keys", read("rsa.pub") + read("other.pub"))
    write("notes.txt", "noon\n")
    pkx("keygen", "-o", "release")
    blocks = (ROOT / "docs/ssh.md").read_text().split("```")[1::2]
    printed = shell("".join(block[2:] for block in blocks if block.startswith("sh\n"))).stdout
    assert printed.startswith(b'noon\nGood "file" signature for release')


def test_only_the_jobs_that_need_libcrypto_load_it(pkx):
    Path("broken").mkdir()
    for version in (3, 4):
        write(f"broken/libcrypto.so.{version}", "not a library")
    broken = {"env": os.environ | {"LD_LIBRARY_PATH": str(Path("broken").resolve())}}
    sealed = pkx("encrypt", "-a", "-r", "alice.pub", data=b"short", **broken).stdout
    assert pkx("decrypt", "-i", "alice.key", data=sealed, **broken).stdout == b"short"
    pkx.refuses(1, "needs OpenSSL's libcrypto", "encrypt", "-r", "rsa.pub", "-o", "out", **broken)
    assert not Path("out").exists()
