"""Failures and kills at every system call, and inputs that change while they are read."""

import errno
import itertools
import json
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support import (
    BINARY,
    IS_PLAIN_POSIX,
    MIB,
    faulty,
    folder_state,
    mode_of,
    noise,
    read,
    shell,
    wait_until,
    write,
)

MESSAGE = noise(7 * MIB)
COMMANDS = {
    "encrypt": "encrypt -r alice.pub --force -o old m",
    "decrypt": "decrypt -i alice.key --force -o old m.pkx",
    "rekey": "rekey -i alice.key -r alice.pub -r bob.pub m.pkx",
    "keygen": "keygen -o new",
}
NFS = {"no_tmpfile": 1, "no_noreplace": 1}
STICK = NFS | {"no_links": errno.EPERM}
WAYS = {"fail": {}, "fail as on NFS": NFS, "fail as on a stick": STICK, "kill": {"kill": 1}}
ROUNDS = int(os.environ.get("PKX_KILL_ROUNDS", 10))


@pytest.fixture(autouse=True)
def _files(pkx, keys):
    write("m", MESSAGE)
    write("old", "old")
    pkx("encrypt", "-r", "alice.pub", "-o", "m.pkx", "m")


def is_whole(pkx, command, name):
    """Whether a file that a command made or changed is all that it should be."""
    if command == "keygen":
        return name == "new.key" or read(name) == pkx("pubkey", "new.key").stdout
    if command == "decrypt":
        return read(name) == MESSAGE
    key = "bob.key" if command == "rekey" else "alice.key"
    return pkx("decrypt", "-i", key, name).stdout == MESSAGE


def check_and_restore(pkx, command, before, code):
    """Returns the names of the files that changed, each of which must be whole."""
    if IS_PLAIN_POSIX and code == -signal.SIGKILL:
        for path in Path().glob(".pkx-*"):
            assert command != "decrypt" or mode_of(path) == 0o600
            path.unlink()
    after = folder_state()
    assert before.keys() <= after.keys()
    changed = sorted(name for name in after if after[name] != before.get(name))
    assert all(is_whole(pkx, command, name) for name in changed)
    if code == 0:
        assert len(changed) == (2 if command == "keygen" else 1)
    if "new.key" in changed:
        pkx("pubkey", "new.key")
    for name in changed:
        write(name, before[name]) if name in before else os.remove(name)
    return changed


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("command", COMMANDS)
def test_a_fault_at_each_call(pkx, tmp_path, command, way):
    extra = WAYS[way]
    before = folder_state()
    mark = tmp_path / "struck"
    strikes = 0
    for call in ("read", "write", "fsync", "close", "link", "rename"):
        for at in itertools.count(1):
            environment = faulty(call=call, at=at, mark=mark, errno=errno.ENOSPC, **extra)
            done = subprocess.run(
                [BINARY, *COMMANDS[command].split()], env=environment, capture_output=True
            )
            changed = check_and_restore(pkx, command, before, done.returncode)
            # Only a kill between the link and the rename can leave the finished file's second name.
            if (way, call) != ("kill", "rename"):
                assert not any(name.startswith(".") for name in changed)
            if not mark.exists():
                assert done.returncode == 0
                break
            mark.rmdir()
            strikes += 1
            # A read ahead, past the end of the file, may fail unnoticed, and a link that fails
            # has a substitute.
            codes = {1, 0} if call in ("read", "link") else {1}
            assert done.returncode in ({-9} if way == "kill" else codes)
            if call in ("read", "write", "close") and done.returncode != 0:
                assert changed == []
    assert strikes >= 8


@pytest.mark.parametrize("command", COMMANDS)
def test_kills_at_random_moments(pkx, command):
    before = folder_state()
    arguments = [BINARY, *COMMANDS[command].split(), "--quiet"]
    start = time.monotonic()
    code = subprocess.run(arguments, check=True).returncode
    duration = time.monotonic() - start
    check_and_restore(pkx, command, before, code)
    moments = random.Random(command)
    for _ in range(ROUNDS):
        child = subprocess.Popen(arguments)
        time.sleep(moments.uniform(0, duration))
        child.kill()
        check_and_restore(pkx, command, before, child.wait())


def decrypt_all_but_the_end(output):
    """A run that has written plaintext under a hidden name, and waits for the rest."""
    child = subprocess.Popen(
        [BINARY, "decrypt", "-i", "alice.key", "-o", output],
        stdin=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=faulty(no_tmpfile=1),
    )
    child.stdin.write(read("m.pkx")[:-10])
    child.stdin.flush()
    assert [mode_of(path) for path in Path().rglob(".pkx-*")] == [0o600]
    return child


@pytest.mark.parametrize(
    "name", ["TERM", "USR1", "USR2", "ALRM", "VTALRM", "PROF", "IO", "SYS", "TRAP", "RTMIN"]
)
def test_without_unnamed_files_a_signal_still_cleans_up(name):
    ending = getattr(signal, "SIG" + name)
    before = folder_state()
    with decrypt_all_but_the_end("out") as child:
        child.send_signal(ending)
        assert child.wait() == -ending
    assert folder_state() == before


def test_a_signal_amid_a_batch_leaves_no_hidden_file(pkx):
    sealed = pkx("encrypt", "-r", "alice.pub", data=b"x").stdout
    names = [write(f"{i}.pkx", sealed) for i in range(400)]
    for attempt in range(5):
        folder = Path(f"out{attempt}")
        arguments = [BINARY, "decrypt", "-i", "alice.key", "--batch", "-o", folder, *names]
        with subprocess.Popen(arguments, env=faulty(no_tmpfile=1)) as child:
            wait_until(lambda folder=folder: any(folder.glob("*")))
            child.terminate()
        assert not any(folder.glob(".pkx-*"))


def test_the_hidden_file_goes_even_if_its_folder_was_moved():
    before = folder_state()
    os.mkdir("here")
    with decrypt_all_but_the_end("here/out") as child:
        os.rename("here", "there")
    assert child.returncode == 4
    assert folder_state() == before


@pytest.mark.parametrize("refusal", [errno.EPERM, errno.EIO, errno.ENOSYS])
def test_without_links_a_name_taken_at_the_last_moment_is_kept(pkx, refusal):
    lacks = NFS | {"no_links": refusal}
    pkx("encrypt", "-r", "alice.pub", "-o", "new", "m", env=faulty(**lacks))
    assert is_whole(pkx, "encrypt", "new")
    rival = faulty(call="close", run="echo rival > taken", **lacks)
    pkx.refuses(2, "exists", "encrypt", "-r", "alice.pub", "-o", "taken", "m", env=rival)
    assert read("taken") == b"rival\n"


def test_without_links_two_runs_take_turns_for_a_name(pkx, tmp_path):
    # The second starts after the first has found the name free.
    preloaded = f"env -u FAULT_CALL LD_PRELOAD={faulty()['LD_PRELOAD']}"
    second = f"{preloaded} pkx encrypt -r bob.pub -o new m 2> /dev/null; echo $? > ../second"
    environment = faulty(call="rename", run=f"({second}) > /dev/null 2>&1 & sleep 0.5", **STICK)
    pkx("encrypt", "-r", "alice.pub", "-o", "new", "m", env=environment)
    wait_until(lambda: (tmp_path / "second").exists() and read(tmp_path / "second"))
    assert read(tmp_path / "second") == b"2\n"
    assert is_whole(pkx, "encrypt", "new")


@pytest.mark.parametrize("command", ["encrypt -r alice.pub m", "inspect m.pkx"])
def test_a_redirected_output_that_fails_to_close_is_an_error(pkx, command):
    with open("out", "wb") as out:
        pkx.refuses(1, "cannot write", *command.split(), stdout=out, env=faulty(call="close"))


def test_an_input_is_known_without_its_inode_number(pkx):
    os.link("m", "M")
    before = folder_state()
    options = {"env": faulty(no_inodes=1)}
    encrypt = ["encrypt", "-r", "alice.pub", "--force", "-o"]
    pkx.refuses(2, "also an input", *encrypt, "M", "m", **options)
    with open("m", "rb") as source:
        pkx.refuses(2, "also an input", *encrypt, "M", stdin=source, **options)
    assert folder_state() == before
    # Neither a copy under another name nor other content under this one is the input.
    shell("mkdir d; cp -p m copy; (printf x; tail -c +2 m) > d/m; touch -r m d/m")
    for other in ("copy", "d/m"):
        pkx(*encrypt, other, "m", **options)


def test_rewriting_in_place_needs_no_lasting_inode_number(pkx):
    pkx(*COMMANDS["rekey"].split(), env=faulty(no_inodes=1))
    assert is_whole(pkx, "rekey", "m.pkx")


def test_a_secret_key_that_cannot_be_private_gets_a_warning(pkx):
    assert "warning" not in pkx("keygen", "-o", "private").stderr
    done = pkx("keygen", "--quiet", "-o", "open", env=faulty(no_modes=1))
    assert "warning: open.key is secret" in done.stderr


def test_a_file_system_without_direct_writes(pkx):
    pkx(*COMMANDS["decrypt"].split(), env=faulty(no_direct=1))
    assert read("old") == MESSAGE


def test_interrupted_calls_are_retried(pkx):
    for call, at in itertools.product(("read", "write"), (1, 5, 9, 10)):
        pkx(*COMMANDS["decrypt"].split(), env=faulty(call=call, at=at, errno=errno.EINTR))
        assert read("old") == MESSAGE


@pytest.mark.parametrize("change", ["truncate -s 5000000 {}", "echo more >> {}"])
@pytest.mark.parametrize(("command", "source"), [("encrypt", "m"), ("decrypt", "m.pkx")])
def test_an_input_that_changes_while_it_is_read(pkx, command, source, change):
    environment = faulty(call="write", at=3, run=change.format(source))
    pkx(*COMMANDS[command].split(), env=environment, code=1 if command == "encrypt" else 4)
    assert read("old") == b"old"


def test_an_input_rewritten_with_its_time_restored(pkx):
    change = "touch -r m time; printf torn | dd of=m conv=notrunc status=none; touch -r time m"
    environment = faulty(call="write", at=3, run=change)
    pkx.refuses(1, "changed while", *COMMANDS["encrypt"].split(), env=environment)
    assert read("old") == b"old"


REWRITES = {
    "m.pkx": COMMANDS["rekey"],
    "alice.key": "passwd alice.key --remove",
}


@pytest.mark.parametrize("moment", ["write", "close"])
@pytest.mark.parametrize(
    "change", ["rm {}", "mv {} moved", "chmod 400 {}", "ln {} linked", "cp {0} c; mv c {0}"]
)
@pytest.mark.parametrize("name", REWRITES)
def test_rewriting_in_place_undoes_nothing(pkx, tmp_path, name, change, moment):
    listing = "find . -type f ! -name '.pkx-*' -printf '%p %i %m %n %s %T@\\n' | sort"
    environment = faulty(call=moment, run=f"{change.format(name)}; {listing} > ../listing")
    pkx(*REWRITES[name].split(), env=environment, code=1)
    assert shell(listing).stdout == read(tmp_path / "listing")
    assert not any(Path().glob(".pkx-*"))


@pytest.mark.parametrize("name", REWRITES)
def test_of_two_rewrites_at_once_only_one_succeeds(pkx, tmp_path, name):
    # The second runs after the first has taken its last look at the file.
    second = f"pkx {REWRITES[name]} 2> ../second; test $? = 1"
    pkx(*REWRITES[name].split(), env=faulty(call="rename", run=second))
    assert b"is locked" in read(tmp_path / "second")


def test_no_freed_block_holds_a_secret_key(pkx):
    environment = faulty(secret=json.loads(read("alice.key"))["key"][20:40])
    pkx("decrypt", "-i", "alice.key", "--check", "m.pkx", env=environment)
    pkx("convert", "--format", "json", "alice.key", env=environment)
    careless = [sys.executable, "-c", "bytes(4096) + open('alice.key', 'rb').read()"]
    assert subprocess.run(careless, env=environment, check=False).returncode == -signal.SIGABRT


def test_core_dumps_are_off():
    script = "mkfifo in; pkx encrypt -r alice.pub in > /dev/null & exec 3> in; cat /proc/$!/limits"
    limits = shell(script).stdout.decode().splitlines()
    assert [line.split()[4:6] for line in limits if "core file" in line] == [["0", "0"]]
