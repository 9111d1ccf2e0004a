"""The rules for output files."""

import os
import resource
import signal
import stat
import subprocess

import pytest
from support import BINARY, IS_PLAIN_POSIX, MIB, folder_state, noise, read, shell, visible, write


@pytest.fixture(autouse=True)
def _sealed(pkx, keys):
    write("m", noise(MIB))
    pkx("encrypt", "-r", "alice.pub", "-o", "m.pkx", "m")


@pytest.mark.parametrize("alias", [None, os.symlink, os.link])
@pytest.mark.parametrize("precious", ["m", "alice.pub", "alice.key", "bob.key"])
def test_inputs_and_secret_keys_are_never_replaced(pkx, precious, alias):
    if alias:
        alias(precious, "alias")
    before = folder_state()
    pkx("encrypt", "-r", "alice.pub", "--force", "-o", "alias" if alias else precious, "m", code=2)
    assert folder_state() == before


def test_standard_streams_count_as_the_files_behind_them():
    before = folder_state()
    shell("pkx encrypt -r alice.pub --force -o m < m", code=2)
    shell("pkx encrypt -r alice.pub m >> m", code=2)
    shell("pkx encrypt -r alice.pub -o /dev/fd/5 m 5>> m", code=2)
    shell("pkx encrypt -r alice.pub m >> bob.key", code=2)
    shell("pkx encrypt -r alice.pub m >&-", code=1)
    shell("pkx encrypt -r alice.pub -o /dev/fd/3 m", code=1)
    assert folder_state() == before


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_secret_key_that_an_editor_resaved_is_still_safe(pkx, encoding):
    write("resaved", shell("jq -S . bob.key").stdout.decode().encode(encoding))
    pkx.refuses(2, "secret key", "encrypt", "-r", "alice.pub", "--force", "-o", "resaved", "m")


def test_replacing_needs_force_and_leaves_nothing_of_the_old(pkx):
    write("out", noise(2 * MIB, 1))
    pkx.refuses(2, "--force", "decrypt", "-i", "alice.key", "-o", "out", "m.pkx")
    empty = pkx("encrypt", "-r", "alice.pub").stdout
    pkx("decrypt", "-i", "alice.key", "-o", "out", "--force", data=empty)
    assert read("out") == b""
    assert stat.S_IMODE(os.stat("out").st_mode) == 0o600


@pytest.mark.parametrize("option", ["--output=", "--recipient=", "--threads=", "--armor="])
def test_an_empty_value_does_not_take_the_next_word(pkx, option):
    before = folder_state()
    pkx.refuses(2, option[:-1], "encrypt", "--force", "-r", "alice.pub", option, "m", data=b"x")
    pkx.refuses(2, "empty", "encrypt", "--force", "-r", "alice.pub", "-o", "", "m")
    assert folder_state() == before


@pytest.mark.parametrize(
    "script",
    [
        "pkx decrypt -i bob.key m.pkx | {}",
        "{} < /dev/null",
        "{} < empty",
        "{} <(false)",
        "mkfifo pipe; : > pipe & {} pipe",
    ],
)
def test_an_empty_stream_replaces_nothing(script):
    write("empty", "")
    before = folder_state()
    done = shell(script.format("pkx encrypt -r alice.pub --force -o m.pkx"), code=2)
    assert b"is empty, so m.pkx is not replaced" in done.stderr
    assert folder_state() == before


def test_emptiness_is_stored_where_nothing_is_lost_or_a_file_is_named(pkx):
    encrypt = ["encrypt", "-r", "alice.pub", "--force", "-o"]
    pkx(*encrypt, "new")
    pkx(*encrypt, write("blank", ""))
    pkx(*encrypt, "m.pkx", write("empty", ""))
    for name in ("new", "blank", "m.pkx"):
        assert pkx("decrypt", "-i", "alice.key", name).stdout == b""


def test_a_batch_tells_files_apart_by_where_their_paths_lead(pkx):
    shell("mkdir -p far/deep; ln -s far/deep lnk; ln -s . here; echo near > x; echo far > far/x")
    pkx("encrypt", "-r", "alice.pub", "--batch", "x", "lnk/../x", "./x", "here/x")
    assert pkx("decrypt", "-i", "alice.key", "far/x.pkx").stdout == b"far\n"
    write("far/x.pkx", read("far/x.pkx")[:-1])
    pkx("decrypt", "-i", "alice.key", "--check", "--batch", "x.pkx", "lnk/../x.pkx", code=4)


def test_two_outputs_never_share_a_file(pkx):
    shell("echo a > a; echo b > b; ln -s a.pkx b.pkx; ln -s k.key k.pub")
    pkx.refuses(2, "earlier output", "encrypt", "-r", "alice.pub", "--force", "--batch", "a", "b")
    assert pkx("decrypt", "-i", "alice.key", "a.pkx").stdout == b"a\n"
    pkx.refuses(2, "earlier output", "keygen", "--force", "-o", "k")


def test_a_fifo_does_not_hold_up_a_batch(pkx):
    shell("mkfifo idle a.pkx; echo a > a; echo b > b")
    done = pkx("encrypt", "-r", "alice.pub", "--batch", "idle", "a", "b", code=2, timeout=60)
    assert done.stderr.count("is not a regular file") == 2
    assert pkx("decrypt", "-i", "alice.key", "b.pkx").stdout == b"b\n"


def test_modes_follow_the_umask_but_secrets_are_private():
    shell("umask 002; pkx keygen -o k; pkx encrypt -r k.pub -o c m; pkx convert -a -o a k.key")
    modes = [stat.S_IMODE(os.stat(name).st_mode) for name in ("k.key", "k.pub", "c", "a")]
    assert modes == [0o600, 0o664, 0o664, 0o600]


def test_a_failed_run_changes_nothing(pkx):
    write("cut.pkx", read("m.pkx")[:-1])
    write("old", "old")
    before = folder_state()
    for out in ("old", "new"):
        pkx("decrypt", "-i", "alice.key", "--force", "-o", out, "cut.pkx", code=4)
        pkx("decrypt", "-i", "bob.key", "--force", "-o", out, "m.pkx", code=3)
        pkx("decrypt", "-i", "alice.key", "--force", "-o", out, "missing", code=1)
    assert folder_state() == before


def test_devices_and_fifos_are_written_directly(pkx):
    decrypt = ["decrypt", "-i", "alice.key", "m.pkx", "-o"]
    pkx(*decrypt, "/dev/null")
    assert stat.S_ISCHR(os.stat("/dev/null").st_mode)
    assert pkx(*decrypt, "/dev/stdout").stdout == read("m")
    pkx.refuses(1, "No space left", *decrypt, "/dev/full")
    shell("mkfifo pipe; cmp m pipe & pkx decrypt -i alice.key -o pipe m.pkx; wait $!")
    assert stat.S_ISFIFO(os.stat("pipe").st_mode)


def test_a_file_size_limit_is_an_error(pkx):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (MIB // 2, MIB // 2))

    before = folder_state()
    pkx("decrypt", "-i", "alice.key", "-o", "out", "m.pkx", code=1, preexec_fn=limit)
    assert folder_state() == before


def test_piping_into_head_ends_quietly():
    done = shell("set +o pipefail; pkx encrypt -r alice.pub /dev/zero | head -c 4")
    assert (done.stdout, done.stderr) == (b"\x89pkx", b"")


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_leaves_no_trace(ending):
    write("old", "old")
    before = folder_state()
    arguments = [BINARY, "decrypt", "-i", "alice.key", "--force", "-o", "old"]
    child = subprocess.Popen(
        arguments, stdin=subprocess.PIPE, preexec_fn=lambda: signal.signal(2, signal.SIG_DFL)
    )
    child.stdin.write(read("m.pkx")[:-10])
    child.stdin.flush()
    child.send_signal(ending)
    assert child.wait() == -ending
    child.stdin.close()
    after = folder_state()
    assert (visible(after) if IS_PLAIN_POSIX and ending == signal.SIGKILL else after) == before


def test_of_two_runs_with_one_output_the_later_is_refused(pkx):
    arguments = [BINARY, "encrypt", "-r", "alice.pub", "-o", "out"]
    slow = subprocess.Popen(arguments, stdin=subprocess.PIPE, stderr=subprocess.PIPE)
    slow.stdin.write(noise(2 * MIB))
    pkx(*arguments[1:], data=b"quick")
    assert b"already exists" in slow.communicate()[1]
    assert slow.returncode == 2
    assert pkx("decrypt", "-i", "alice.key", "out").stdout == b"quick"
