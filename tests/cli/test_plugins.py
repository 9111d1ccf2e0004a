"""Hardware recipients and age's plugins: real ones against the real age, and made-up ones."""

import os
import shutil
import signal
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import pytest
from plugin_side import bech32, bech32_data
from real_age import age_key, needs_age, run
from software_token import Token
from support import BINARY, KIB, folder_state, noise, read, wait_until, write
from test_terminal import Terminal

SIZES = [0, 1, *(edge * KIB + d for edge in (64, 128, 256, 512) for d in (-1, 0, 1))]
CONTAINERS = pytest.mark.parametrize("container", ["age", "binary"])
MOCK = bech32("age1mock", bytes(32))


def identity_file(name, *lines):
    write(name, "".join(f"{line}\n" for line in lines)).chmod(0o600)
    return name


@pytest.fixture
def install(pkx, tmp_path, monkeypatch):
    """Makes a plugin of some lines of Python, in a folder on the PATH."""
    folder = tmp_path / "plugins"
    folder.mkdir()
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.delenv("PKX_PLUGIN_TIMEOUT", raising=False)

    def make(code, name="mock"):
        start = f"""\
            #!{sys.executable}
            import os, signal, subprocess, sys, time
            sys.path.insert(0, {str(Path(__file__).parent)!r})
            from plugin_side import *
            """
        path = write(folder / f"age-plugin-{name}", textwrap.dedent(start) + textwrap.dedent(code))
        path.chmod(0o755)
        return path

    return make


@pytest.fixture
def sealed(pkx, install):
    """The file m, encrypted as m.age to the mock plugin, whose identity is in the file id."""
    install("finish(first_phase())")
    identity_file("id", bech32("AGE-PLUGIN-MOCK-", b"key"))
    pkx("encrypt", "-r", MOCK, "-o", "m.age", write("m", "hello"))


ENCRYPT = ("encrypt", "-r", MOCK, "-o", "out", "m")
DECRYPT = ("decrypt", "-i", "id", "-o", "out", "m.age")
BOTH_WAYS = pytest.mark.parametrize("command", [ENCRYPT, DECRYPT], ids=["encrypt", "decrypt"])


def is_gone(pid):
    """An orphan may stay a zombie where nothing collects it."""
    try:
        return read(f"/proc/{pid}/stat").rpartition(b")")[2].split()[0] == b"Z"
    except (FileNotFoundError, ProcessLookupError):
        return True


@needs_age
@pytest.mark.parametrize("kind", ["p256tagv2", "mlkem768p256tagv2"])
def test_tagged_recipients_open_with_another_implementation(pkx, install, monkeypatch, kind):
    install("import software_token; software_token.serve()", "token")
    token, other = Token(b"ours"), Token(b"theirs")
    identity_file("id", token.identity)
    recipients = ["-r", other.recipients[kind], "-r", token.recipients[kind]]
    # First the token itself is held to what the real age writes.
    theirs = run("age", *recipients, data=b"hi")
    assert run("age", "-d", "-i", "id", data=theirs) == b"hi"
    assert pkx("decrypt", "-i", "id", data=theirs).stdout == b"hi"

    with monkeypatch.context() as patch:
        patch.setenv("PATH", "")  # no plugin takes part in encrypting
        ours = pkx("encrypt", *recipients, data=b"hi").stdout
        carried = pkx("encrypt", *recipients, "--format", "binary", data=b"hi").stdout
    assert len(ours) == len(theirs)
    assert run("age", "-d", "-i", "id", data=ours) == b"hi"
    assert pkx("decrypt", "-i", "id", data=carried).stdout == b"hi"
    for file in (ours, carried):
        assert pkx.json("inspect", "--json", data=file)["quantum_resistant"] == (
            kind != "p256tagv2"
        )
    stranger = identity_file("stranger", Token(b"stranger").identity)
    pkx.refuses(3, "no given key opens it", "decrypt", "-i", stranger, data=ours)


def test_an_invalid_tagged_key_is_named(pkx):
    token = Token(b"ours")
    off_curve = token.point[:-1] + bytes([token.point[-1] ^ 1])
    hybrid_spelling = bytes([6 + token.point[-1] % 2]) + token.point[1:]
    for words, prefix, key in (
        ("wrong size", "age1tag", token.point),
        ("wrong size", "age1tagpq", token.ml_kem_key + token.compressed),
        ("not a point", "age1tag", b"\2" + b"\xff" * 32),
        ("not a point", "age1tag", bytes(33)),
        ("not a point", "age1tagpq", token.ml_kem_key + off_curve),
        ("not a point", "age1tagpq", token.ml_kem_key + hybrid_spelling),
        ("ML-KEM", "age1tagpq", b"\xff\xff" + token.ml_kem_key[2:] + token.point),
    ):
        listed = write("list", f"# tokens\n{bech32(prefix, key)}\n")
        assert "line 2" in pkx.refuses(4, words, "encrypt", "-R", listed).stderr


@pytest.fixture
def real_pq(pkx, install):
    """A recipient that only the real pq plugin can wrap to, and its identity in the file id.

    age1pq1... is native to pkx, so a relay gives the plugin a second name."""
    native = age_key("native", post_quantum=True)
    identity_file("id", run("age-plugin-pq", "-identity", "native").decode())
    relayed = bech32("age1relay", bech32_data(native))
    relay = f"#!/bin/sh\nsed -u s/{relayed}/{native}/ | {shutil.which('age-plugin-pq')} $1\n"
    write(install("", "relay"), relay)
    return relayed


@needs_age
def test_a_real_plugin_both_ways_at_every_edge(pkx, real_pq):
    native = run("age-keygen", "-y", "native").decode().strip()
    for size in SIZES:
        message = noise(size)
        ours = pkx("encrypt", "-r", real_pq, data=message)
        assert (run("age", "-d", "-i", "native", data=ours.stdout), ours.stderr) == (message, "")
        done = pkx("decrypt", "-i", "id", data=run("age", "-r", native, data=message))
        assert (done.stdout, done.stderr) == (message, "")


@needs_age
@CONTAINERS
def test_a_real_plugin_keeps_its_post_quantum_label(pkx, keys, real_pq, container):
    encrypt = ["encrypt", "--format", container, "-r", real_pq]
    done = pkx(*encrypt, "-r", "alice.pub", data=b"hi")
    assert "not quantum-resistant" not in done.stderr
    assert pkx.json("inspect", "--json", data=done.stdout)["quantum_resistant"] is True
    for key in ("id", "native", "alice.key"):
        assert pkx("decrypt", "-i", key, data=done.stdout).stdout == b"hi"
    assert pkx.refuses(2, "post-quantum", *encrypt, "-r", age_key("classical")).stdout == b""


@needs_age
def test_the_real_passphrase_plugin(pkx, monkeypatch):
    monkeypatch.setenv("AGE_PASSPHRASE", "several words")
    theirs = run("age", "-e", "-j", "batchpass", data=b"hi", AGE_PASSPHRASE_WORK_FACTOR="10")
    identity_file("id", bech32("AGE-PLUGIN-BATCHPASS-"))
    assert pkx("decrypt", "-i", "id", data=theirs).stdout == b"hi"
    monkeypatch.setenv("AGE_PASSPHRASE", "other words")
    pkx.refuses(3, "age-plugin-batchpass: ", "decrypt", "-i", "id", data=theirs)


@CONTAINERS
def test_a_plugin_may_demand_to_be_alone(pkx, keys, install, container):
    install("work = first_phase(); call('labels ' + os.urandom(8).hex()); finish(work)")
    encrypt = ["encrypt", "--format", container, "-r", MOCK]
    pkx(*encrypt)
    for other in ("alice.pub", bech32("age1mock", b"x" * 32)):
        assert pkx.refuses(2, "incompatible recipients", *encrypt, "-r", other).stdout == b""


@CONTAINERS
def test_a_batch_runs_one_plugin_at_a_time(pkx, sealed, install, container):
    install("""
        os.mkdir("busy")
        work = first_phase()
        time.sleep(0.05)
        os.rmdir("busy")
        finish(work)
    """)
    names = [write(f"f{i}", noise(100, i)).name for i in range(10)]  # enough for threads
    batch = ["--batch", "--threads", "4", "-o"]
    pkx("encrypt", "-r", MOCK, "--format", container, *batch, "sealed", *names)
    pkx("decrypt", "-i", "id", *batch, "opened", *Path("sealed").iterdir())
    assert [read(f"opened/{name}") for name in names] == list(map(read, names))


def test_what_only_the_plugin_knows_is_not_guessed(pkx, sealed):
    assert pkx.json("inspect", "--json", "m.age")["quantum_resistant"] is None
    assert pkx.refuses(2, "only age-plugin-mock knows", "pubkey", "id").stdout == b""


def test_a_key_at_hand_spares_the_plugin(pkx, keys, sealed, install):
    both = pkx("encrypt", "-r", MOCK, "-r", "alice.pub", "m")
    assert "quantum-resistant only if" in both.stderr
    install("open('started', 'w')")
    assert pkx("decrypt", "-i", "id", "-i", "alice.key", data=both.stdout).stdout == b"hello"
    assert not os.path.exists("started")


def test_one_failing_plugin_does_not_stop_another(pkx, sealed, install):
    install("sys.exit(1)", "broken")
    identity_file(
        "ids", bech32("AGE-PLUGIN-BROKEN-"), bech32("AGE-PLUGIN-ABSENT-"), read("id").decode()
    )
    assert pkx("decrypt", "-i", "ids", "m.age").stdout == b"hello"


def test_plugins_come_only_from_absolute_folders_of_the_path(pkx, sealed, install, monkeypatch):
    planted = install("open('started', 'w'); finish(first_phase())")
    os.mkdir("bin")
    shutil.copy(planted, "bin")
    shutil.copy(planted, ".")
    for path in ("", ".", "bin", "./bin", ":/usr/bin", "/usr/bin::/bin", "/usr/bin:"):
        monkeypatch.setenv("PATH", path)
        pkx.refuses(1, "age-plugin-mock, which is not on the PATH", *DECRYPT)
    monkeypatch.delenv("PATH")
    pkx.refuses(1, "not on the PATH", *ENCRYPT)
    assert not os.path.exists("started")

    os.makedirs("folder/age-plugin-mock")
    os.chmod("age-plugin-mock", 0o644)
    monkeypatch.setenv("PATH", os.pathsep.join(map(os.path.abspath, ("folder", ".", "bin"))))
    pkx(*DECRYPT)
    assert os.path.exists("started")
    listed = write("list", bech32("age1x/../mock", bytes(32)))
    pkx.refuses(4, "cannot be the name of a plugin", "encrypt", "-R", listed)


def test_a_plugin_inherits_no_descriptor_and_no_passphrase(pkx, sealed, install):
    install("""
        work = first_phase()
        assert sys.argv[1:] == ["--age-plugin=identity-v1"]
        assert [fd for fd in range(256) if os.path.exists(f"/dev/fd/{fd}")] == [0, 1, 2]
        assert call("request-secret", b"Passphrase") == ("fail", b"")
        finish(work)
    """)
    with open("id") as key, open(write("phrase", "several words")) as phrase:
        inherited = [key.fileno(), phrase.fileno()]
        options = ["-i", f"/dev/fd/{inherited[0]}", "--passphrase-fd", inherited[1]]
        done = pkx("decrypt", *options, "m.age", pass_fds=inherited)
    assert done.stdout == b"hello"
    assert "at a terminal" in done.stderr


@BOTH_WAYS
def test_prompts_reach_the_terminal(sealed, install, command):
    install("""
        work = first_phase()
        assert call("some-grease a b", b"x") == ("unsupported", b"")
        assert call("msg", b"Insert the token\\nNow") == ("ok", b"")
        choices = f"confirm {encode(b'Go on')} {encode(b'Skip')}"
        assert call(choices, b"Is it there?") == ("ok no", b"")
        assert call("request-public", b"Serial number:") == ("ok", b"plain-7")
        assert call("request-secret", b"PIN") == ("ok", b"hidden-9")
        assert call("request-secret", b"Another") == ("fail", b"")
        finish(work)
    """)
    terminal = Terminal(*command, "--quiet")
    terminal.answer(b"Type 1 for 'Go on', or 2 for 'Skip': ", b"2\n")
    terminal.answer(b"age-plugin-mock: Serial number: ", b"plain-7\n")
    terminal.answer(b"age-plugin-mock: PIN: ", b"hidden-9\n")
    terminal.answer(b"age-plugin-mock: Another: ", b"\x04")
    assert terminal.finish() == 0, terminal.screen
    assert b"age-plugin-mock: Insert the token\r\nage-plugin-mock: Now\r\n" in terminal.screen
    assert b"Is it there?" in terminal.screen
    assert b"plain-7" in terminal.screen
    assert b"hidden-9" not in terminal.screen
    assert terminal.echoes


def test_time_at_a_prompt_does_not_count(sealed, install):
    install("work = first_phase(); call('request-secret', b'PIN'); time.sleep(0.2); finish(work)")
    terminal = Terminal(*DECRYPT, PKX_PLUGIN_TIMEOUT="4")
    terminal.answer(b"PIN", b"12")
    time.sleep(4.1)
    terminal.answer(b"PIN", b"34\n")
    assert terminal.finish() == 0, terminal.screen


def test_a_plugin_cannot_drive_the_terminal(sealed, install):
    install(r"""
        first_phase()
        text = b"a\x1b[2J\x07\xc2\x9b\x08\xff\rpkx: forged\npkx: forged "
        os.write(2, text + b"diagnostic\n")
        call("msg", text + b"message")
        call(f"confirm {encode(text)}", text)
        call("request-public", text + b"question")
        call("error internal", text + b"failure")
    """)
    terminal = Terminal(*DECRYPT, TERM="dumb")
    terminal.answer(b"': ", b"1\n")
    terminal.answer(b"question: ", b"\n")
    assert terminal.finish() == 1
    lines = terminal.screen.decode().replace("\r\n", "\n").split("\n")
    assert all(line.isprintable() and not line.startswith("pkx: forged") for line in lines), lines
    assert all(word in terminal.screen for word in (b"diagnostic", b"message", b"failure"))


FAILURES = {
    "exits": ("sys.exit('no reader found')", 1, "age-plugin-mock: no reader found"),
    "crashes": ("first_phase(); os.kill(os.getpid(), signal.SIGKILL)", 1, "ended before"),
    "breaks off": ("first_phase(); print('-> msg')", 1, "ended before"),
    "never done": ("work_on(first_phase())", 1, "ended before"),
    "hangs up": ("os.close(0); os.close(1); time.sleep(600)", 1, "ended before"),
    "nonsense": ("print('Usage: mock', flush=True); time.sleep(600)", 1, "not the plugin protocol"),
    "long line": ("while True: os.write(1, b'x' * 65536)", 1, "1 MiB"),
    "long body": ("print('-> msg')\nwhile True: print('A' * 64)", 1, "1 MiB"),
    "chatter": ("first_phase()\nwhile True: call('grease')", 1, "1,024 commands"),
    "error": ("first_phase(); call('error identity 0', b'wrong PIN')", 3, "mock: wrong PIN"),
}


@BOTH_WAYS
@pytest.mark.parametrize("failure", FAILURES)
def test_a_failing_plugin_leaves_nothing(pkx, sealed, install, command, failure):
    code, status, words = FAILURES[failure]
    install(f"print(os.getpid(), file=open('../pid', 'w'), flush=True)\n{code}")
    before = folder_state()
    pkx.refuses(status, words, *command)
    assert folder_state() == before
    assert is_gone(int(read("../pid")))


def test_what_is_no_program_is_reported(pkx, sealed, install):
    write(install(""), b"\0\1\2")
    pkx.refuses(1, "cannot start", *DECRYPT)


STALLS = {
    "silent": "time.sleep(600)",
    "dripping": "first_phase()\nwhile True: call('grease'); time.sleep(0.1)",
    "noisy": "while True: os.write(2, b'noise\\n' * 1000); time.sleep(0.001)",
}


@pytest.mark.parametrize("stall", STALLS)
def test_a_stalled_plugin_is_named_and_ended(pkx, sealed, install, monkeypatch, stall):
    plugin = install(STALLS[stall], "inner")
    # The shell notes both processes long before Python could.
    wrapper = f"#!/bin/sh\nexec 3<&0\n{plugin} <&3 &\necho $$ $! >>../pids\nwait\n"
    write(install(""), wrapper)
    shutil.copy("m.age", "n.age")
    before = folder_state()
    monkeypatch.setenv("PKX_PLUGIN_TIMEOUT", "1")
    done = pkx.refuses(
        1, "2 of 2", "decrypt", "-i", "id", "--batch", "-o", ".", "--force", "m.age", "n.age"
    )
    assert done.stderr.count("waiting for age-plugin-mock") == 1
    assert done.stderr.count("did not finish within 1 s") == 2
    assert len(done.stderr) < 64 * KIB
    assert folder_state() == before
    shell, inner = read("../pids").split()  # the second file did not wait again
    wait_until(lambda: is_gone(int(shell)) and is_gone(int(inner)))


def test_a_plugin_that_reads_nothing_cannot_block_a_large_header(pkx, sealed, install, monkeypatch):
    padding = b"-> x\n" + (b"A" * 64 + b"\n") * 30_000 + b"\n"
    write("m.age", read("m.age").replace(b"-> mock", padding + b"-> mock"))
    install("")
    pkx.refuses(1, "ended before", *DECRYPT)
    install("time.sleep(600)")
    monkeypatch.setenv("PKX_PLUGIN_TIMEOUT", "1")
    pkx.refuses(1, "did not finish", *DECRYPT)
    monkeypatch.setenv("PKX_PLUGIN_TIMEOUT", "soon")
    pkx.refuses(2, "PKX_PLUGIN_TIMEOUT", *DECRYPT)


STUBBORN = """
    for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(each, signal.SIG_IGN)
    work = first_phase()
    os.symlink(str(os.getpid()), "../pid")
    try:
        %s
    finally:
        time.sleep(600)
"""


def test_a_plugin_that_lingers_is_ended(pkx, sealed, install):
    install(STUBBORN % "finish(work)")
    pkx(*DECRYPT)
    assert read("out") == b"hello"
    assert is_gone(os.readlink("../pid"))


@BOTH_WAYS
@pytest.mark.parametrize("request_", ["msg", "request-secret"])
def test_ctrl_c_leaves_no_plugin_and_no_output(sealed, install, command, request_):
    install(STUBBORN % f"call('{request_}', b'Touch it')")
    before = folder_state()
    terminal = Terminal(*command)
    terminal.answer(b"Touch it", b"\x03")
    assert terminal.finish() == -signal.SIGINT
    assert terminal.echoes
    assert folder_state() == before
    wait_until(lambda: is_gone(os.readlink("../pid")))


def test_a_signal_to_pkx_alone_ends_the_plugin(sealed, install):
    install(STUBBORN % "pass")
    with subprocess.Popen([BINARY, *DECRYPT], start_new_session=True) as process:
        wait_until(lambda: os.path.islink("../pid"))
        process.terminate()
    assert process.returncode == -signal.SIGTERM
    assert not os.path.exists("out")
    wait_until(lambda: is_gone(os.readlink("../pid")))
