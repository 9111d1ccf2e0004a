"""What a person at a terminal sees."""

import contextlib
import fcntl
import os
import select
import signal
import subprocess
import termios
import time
from pathlib import Path

import pytest
from support import BINARY, MIB, Frame, blob, noise, wait_until, write

pytestmark = pytest.mark.usefixtures("keys")


class Terminal:
    """pkx on a pseudo-terminal of its own."""

    def __init__(self, *arguments, piped_input=False, program=(BINARY,), **variables):
        self.master, self.slave = os.openpty()
        self.screen = b""
        environment = {k: v for k, v in os.environ.items() if k != "NO_COLOR"}
        self.child = subprocess.Popen(
            [*program, *arguments],
            stdin=subprocess.PIPE if piped_input else self.slave,
            stdout=self.slave,
            stderr=self.slave,
            env=environment | {"TERM": "xterm"} | variables,
            start_new_session=True,
            preexec_fn=self.adopt,
        )

    def adopt(self):
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        fcntl.ioctl(self.slave, termios.TIOCSCTTY, 0)

    def watch(self, until):
        deadline = time.monotonic() + 120
        while True:
            done = until()
            while select.select([self.master], [], [], 0.02)[0]:
                self.screen += os.read(self.master, 65536)
            if done:
                return
            assert time.monotonic() < deadline, self.screen

    def answer(self, prompt, typed):
        self.watch(lambda: prompt in self.screen)
        os.write(self.master, typed)

    def finish(self):
        self.watch(lambda: self.child.poll() is not None)
        self.echoes = bool(termios.tcgetattr(self.slave)[3] & termios.ECHO)
        for end in (self.master, self.slave):
            with contextlib.suppress(OSError):
                os.close(end)
        return self.child.returncode


def test_a_new_passphrase_is_hidden_and_confirmed(pkx):
    phrase = "d\u00e9j\u00e0 vu".encode()
    write("m", "hello")
    for repeated, code in ((b"other", 2), (phrase, 0)):
        terminal = Terminal("encrypt", "-p", "-o", "m.pkx", "m")
        terminal.answer(b"New passphrase", phrase + b"\n")
        terminal.answer(b"Repeat", repeated + b"\n")
        if code:
            terminal.answer(b"Start again", b"\x04")
        assert terminal.finish() == code
        assert phrase not in terminal.screen
        assert terminal.echoes
    assert pkx("decrypt", "--passphrase-file", write("p", phrase), "m.pkx").stdout == b"hello"


def test_echo_comes_back_after_ctrl_c():
    terminal = Terminal("keygen", "-p", "-o", "k")
    terminal.answer(b"New passphrase", b"half\x03")
    assert terminal.finish() == -signal.SIGINT
    assert terminal.echoes
    assert not os.path.exists("k.key")


@pytest.mark.parametrize(
    ("arguments", "prompt"),
    [
        (["keygen", "-p", "-o", "k"], b"New passphrase"),
        (["encrypt", "-a", "-r", "alice.pub"], b"BEGIN"),
    ],
)
def test_ctrl_c_ends_the_first_process_of_a_container(arguments, prompt):
    # As in a container, /proc and /dev/shm are its own: LLVM's OpenMP looks up its number in both.
    unshare = ["unshare", "--map-root-user", "--pid", "--fork", "--mount-proc"]
    unshare += ["sh", "-c", 'mount -t tmpfs tmpfs /dev/shm && exec "$@"', "sh"]
    if subprocess.run([*unshare, "true"], capture_output=True, check=False).returncode != 0:
        pytest.skip("this user may not make a container")
    terminal = Terminal(*arguments, program=[*unshare, BINARY])
    terminal.answer(prompt, b"half\x03")
    assert terminal.finish() == 128 + signal.SIGINT
    assert terminal.echoes


def interactive_shell():
    terminal = Terminal("--norc", "-i", "-b", program=["bash"], PS1="ready> ")
    terminal.watch(lambda: b"ready> " in terminal.screen)
    return terminal


def test_a_prompt_reached_through_fg(pkx):
    write("m", "hello")
    terminal = interactive_shell()
    # The job starts once the shell's line editor has the terminal in its own mode again.
    terminal.answer(b"ready> ", b"(sleep 0.3; exec pkx encrypt -p -o m.pkx m) &\r")
    terminal.answer(b"Stopped", b"fg; exit\r")
    terminal.answer(b"New passphrase", b"two words\r")
    terminal.answer(b"Repeat", b"two words\r")
    assert terminal.finish() == 0
    assert b"two words" not in terminal.screen
    assert pkx("decrypt", "--passphrase-file", write("p", "two words"), "m.pkx").stdout == b"hello"


def test_typing_stays_hidden_after_a_stop():
    terminal = interactive_shell()
    terminal.answer(b"ready> ", b"pkx keygen -p -o k\r")
    terminal.watch(lambda: b"New passphrase" in terminal.screen)
    job = os.tcgetpgrp(terminal.master)
    os.kill(job, signal.SIGSTOP)
    terminal.answer(b"Stopped", b"fg; exit\r")
    wait_until(lambda: os.tcgetpgrp(terminal.master) == job)
    wait_until(lambda: not termios.tcgetattr(terminal.slave)[3] & termios.ECHO)
    os.write(terminal.master, b"two words\r")
    terminal.answer(b"Repeat", b"two words\r")
    assert terminal.finish() == 0
    assert b"two words" not in terminal.screen
    assert Path("k.key").exists()


@pytest.mark.parametrize(
    ("message", "shown"),
    [("gr\u00fc\u00df\n".encode(), True), (b"a\x1b]0;title\x07", False), (noise(5000), False)],
    ids=["text", "escape", "binary"],
)
def test_only_text_reaches_a_terminal(pkx, message, shown):
    pkx("encrypt", "-r", "alice.pub", "-o", "m.pkx", data=message)
    terminal = Terminal("decrypt", "-i", "alice.key", "m.pkx")
    assert terminal.finish() == (0 if shown else 2)
    assert (message.strip() in terminal.screen) == shown
    assert Terminal("encrypt", "-r", "alice.pub", "m.pkx").finish() == 2
    assert Terminal("encrypt", "-a", "-r", "alice.pub", "m.pkx").finish() == 0


@pytest.mark.parametrize("flags", [[], ["--quiet"]])
def test_long_work_shows_progress_unless_quiet(flags):
    terminal = Terminal("encrypt", "-r", "alice.pub", "-o", "out", *flags, piped_input=True)
    for _ in range(3):
        terminal.child.stdin.write(bytes(2 * MIB))
        time.sleep(0.3)
    terminal.child.stdin.close()
    assert terminal.finish() == 0
    assert (terminal.screen == b"") if flags else (b"/s" in terminal.screen)


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_no_color(no_color, coloured):
    terminal = Terminal("decrypt", "missing", NO_COLOR=no_color)
    assert terminal.finish() == 1
    assert (b"\x1b[" in terminal.screen) == coloured


def test_names_from_files_cannot_drive_the_terminal(pkx):
    hostile = b"\x1b[2J\x07\xc2\x9b\n\xff!!!!!!"
    frame = Frame.decode("ciphertext", pkx("encrypt", "-r", "alice.pub").stdout)
    frame.body = frame.body.replace(blob(b"xwing"), blob(hostile))
    name = write("\x1b[31m.pkx", frame.encode())
    for arguments in (["inspect"], ["inspect", "--json"], ["decrypt", "-i", "alice.key"]):
        done = pkx(*arguments, name, code={0, 3})
        shown = done.stdout.decode() + done.stderr
        assert "[2J" in shown
        assert all(line.isprintable() for line in shown.split("\n"))
