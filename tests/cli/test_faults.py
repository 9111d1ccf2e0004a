"""Failures and kills at every system call, and inputs that change while they are read."""

import errno
import itertools
import os
import random
import subprocess
import time
from pathlib import Path

import pytest
from support import BINARY, MIB, folder_state, noise, read, shell, write

MESSAGE = noise(7 * MIB)
COMMANDS = {
    "encrypt": "encrypt -r alice.pub --force -o old m",
    "decrypt": "decrypt -i alice.key --force -o old m.pkx",
    "rekey": "rekey -i alice.key -r alice.pub -r bob.pub m.pkx",
    "keygen": "keygen -o new",
}
ROUNDS = int(os.environ.get("PKX_KILL_ROUNDS", 10))


@pytest.fixture(autouse=True)
def _files(pkx, keys):
    write("m", MESSAGE)
    write("old", "old")
    pkx("encrypt", "-r", "alice.pub", "-o", "m.pkx", "m")


def faulty(**settings):
    variables = {f"FAULT_{name.upper()}": str(value) for name, value in settings.items()}
    preload = {"LD_PRELOAD": str(BINARY.parent / "tests/libfaults.so")}
    sanitizer = {"ASAN_OPTIONS": "exitcode=70:verify_asan_link_order=0"}
    return os.environ | variables | preload | sanitizer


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


@pytest.mark.parametrize("way", ["fail", "fail without unnamed files", "kill"])
@pytest.mark.parametrize("command", COMMANDS)
def test_a_fault_at_each_call(pkx, tmp_path, command, way):
    extra = {"fail": {}, "kill": {"kill": 1}}.get(way, {"no_tmpfile": 1})
    before = folder_state()
    mark = tmp_path / "struck"
    strikes = 0
    for call in ("read", "write", "fsync", "link", "rename"):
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
            # A read ahead, past the end of the file, may fail unnoticed.
            assert done.returncode in ({-9} if way == "kill" else {1, 0} if call == "read" else {1})
            if call in ("read", "write") and done.returncode != 0:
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


def test_without_unnamed_files_a_signal_still_cleans_up():
    before = folder_state()
    arguments = [BINARY, "decrypt", "-i", "alice.key", "-o", "out"]
    child = subprocess.Popen(arguments, stdin=subprocess.PIPE, env=faulty(no_tmpfile=1))
    child.stdin.write(read("m.pkx")[:-10])
    child.stdin.flush()
    assert [path.stat().st_mode & 0o777 for path in Path().glob(".pkx-*")] == [0o600]
    child.terminate()
    child.wait()
    child.stdin.close()
    assert folder_state() == before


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


def test_core_dumps_are_off():
    script = "mkfifo in; pkx encrypt -r alice.pub in > /dev/null & exec 3> in; cat /proc/$!/limits"
    limits = shell(script).stdout.decode().splitlines()
    assert [line.split()[4:6] for line in limits if "core file" in line] == [["0", "0"]]
