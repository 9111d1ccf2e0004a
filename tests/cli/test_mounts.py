"""Outputs on a real exFAT image and in a real rclone mount of a local folder, both through FUSE."""

import contextlib
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from support import BINARY, KIB, MIB, folder_state, noise, read, shell, wait_until, write

MESSAGE = noise(7 * MIB)
REKEY = ("rekey", "-i", "alice.key", "-r", "alice.pub", "-r", "bob.pub")


def set_up(*command):
    """Runs a step that a machine may lack the tool or the privilege for."""
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        pytest.skip(f"{command[0]} is not possible here: {done.stderr.strip()}")
    return done.stdout.strip()


def unmount(*command):
    # It is busy until the kernel has passed on the last close.
    wait_until(lambda: subprocess.run(command, capture_output=True, check=False).returncode == 0)


@pytest.fixture
def stick(keys, tmp_path):
    image, mount = tmp_path / "image", Path("mount").resolve()
    mount.mkdir()
    os.truncate(write(image, b""), 64 * MIB)
    with contextlib.ExitStack() as undo:
        undo.callback(image.unlink)
        set_up("mkfs.exfat", image)
        device = set_up("losetup", "--find", "--show", image)
        undo.callback(subprocess.run, ["losetup", "--detach", device], check=True)
        set_up("mount.exfat-fuse", device, mount)
        undo.callback(unmount, "umount", mount)
        yield


@contextlib.contextmanager
def rclone_mount():
    """Shows the folder `store` at `mount`."""
    mount = Path("mount").resolve()
    mount.mkdir()
    set_up("rclone", "version")
    command = ["rclone", "mount", "--config", "", Path("store").resolve(), mount]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
        try:
            wait_until(lambda: mount.is_mount() or server.poll() is not None)
            if not mount.is_mount():
                pytest.skip("rclone may not mount here")
            try:
                yield
            finally:
                unmount("fusermount3", "-u", mount)
        finally:
            server.terminate()


@pytest.fixture
def cloud(keys):
    os.mkdir("store")
    with rclone_mount():
        yield


@pytest.fixture(params=["stick", "cloud"])
def stored(request):
    """The folder that shows what `mount` has really stored."""
    request.getfixturevalue(request.param)
    return Path("store" if request.param == "cloud" else "mount")


def holds_only(folder, *names):
    # FUSE keeps a replaced file under a name of its own until its last close has been passed on.
    wait_until(lambda: not any(folder.glob(".fuse_hidden*")))
    return sorted(os.listdir(folder)) == sorted(names)


def test_files_are_created_replaced_and_rewritten(pkx, stored):
    write("m", MESSAGE)
    assert "warning: mount/k.key is secret" in pkx("keygen", "-o", "mount/k").stderr
    pkx("passwd", "mount/k.key", "--remove")
    encrypt = ["encrypt", "-r", "mount/k.pub", "-r", "alice.pub", "-o", "mount/m.pkx", "m"]
    pkx(*encrypt)
    pkx.refuses(2, "already exists", *encrypt)
    pkx(*encrypt, "--force")
    for _ in range(3):
        pkx(*REKEY, "mount/m.pkx")
    pkx("decrypt", "-i", "bob.key", "--batch", "mount/m.pkx")
    assert read(stored / "m") == MESSAGE
    assert holds_only(stored, "k.key", "k.pub", "m", "m.pkx")


def test_small_and_empty_files_stay_as_published(pkx, stored):
    """A cloud folder stores an empty file some time after it is closed, so this goes many times."""
    names = {}
    for size in (0, 5):
        sealed = pkx("encrypt", "-r", "alice.pub", data=noise(size)).stdout
        for attempt in range(15):
            name = f"{size}-{attempt}"
            names[name] = noise(size)
            pkx("decrypt", "-i", "bob.key", "-o", f"mount/{name}", data=sealed, code=3)
            pkx("decrypt", "-i", "alice.key", "-o", f"mount/{name}", data=sealed)
    wait_until(lambda: holds_only(stored, *names))
    assert {name: read(stored / name) for name in names} == names


@pytest.mark.parametrize("ending", ["damage", signal.SIGTERM, signal.SIGUSR1])
def test_a_failed_decrypt_leaves_no_plaintext(pkx, stored, ending):
    sealed = pkx("encrypt", "-r", "alice.pub", data=MESSAGE).stdout
    arguments = [BINARY, "decrypt", "-i", "alice.key", "-o", "mount/out"]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
        child.stdin.write(sealed[:-10])
        child.stdin.flush()
        if ending != "damage":
            child.send_signal(ending)
            child.wait()
    assert child.returncode == (4 if ending == "damage" else -ending)
    assert holds_only(Path("mount"))
    assert holds_only(stored)


@pytest.mark.usefixtures("stick")
def test_another_spelling_of_an_input_is_not_replaced(pkx):
    os.mkdir("mount/dir")
    write("mount/dir/\u00e9t\u00e9.txt", "notes")
    os.symlink("mount/DIR/\u00e9t\u00e9.TXT", "link")
    before = folder_state()
    encrypt = ["encrypt", "-r", "alice.pub", "--force", "-o"]
    for alias in ("mount/dir/\u00c9T\u00c9.TXT", "mount/DIR/\u00e9t\u00e9.txt", "link"):
        pkx.refuses(2, "also an input", *encrypt, alias, "mount/dir/\u00e9t\u00e9.txt")
        shell(f"pkx {' '.join(encrypt)} {alias} < mount/dir/*.txt", code=2)
    assert folder_state() == before


@pytest.mark.usefixtures("stick")
def test_two_spellings_of_one_output_do_not_overwrite_each_other(pkx):
    batch = ["encrypt", "-r", "alice.pub", "--force", "--batch", "-o", "mount"]
    write("a", "first")
    write("A", "other")
    for old in ("nothing", "its like", "another file"):
        if old == "another file":
            write("mount/a.pkx", "old")
        pkx.refuses(2, "earlier output", *batch, "a", "A")
        assert pkx("decrypt", "-i", "alice.key", "mount/a.pkx").stdout == b"first"


@pytest.mark.usefixtures("cloud")
def test_an_input_is_not_replaced_through_a_mount_of_its_folder(pkx):
    write("store/notes", "notes")
    encrypt = ["encrypt", "-r", "alice.pub", "--force", "-o", "mount/notes", "store/notes"]
    pkx.refuses(2, "also an input", *encrypt)
    assert read("store/notes") == b"notes"


@pytest.mark.usefixtures("keys")
def test_a_full_cloud_folder_is_an_error(pkx):
    store = Path("store").resolve()
    store.mkdir()
    set_up("mount", "-t", "tmpfs", "-o", f"size={64 * KIB}", "tmpfs", store)
    try:
        shutil.copy("alice.key", store)
        pkx("encrypt", "-r", "alice.pub", "-o", "store/m.pkx", data=b"hello")
        shell("cat /dev/zero > store/filler", code=1)
        before = {path.name: read(path) for path in store.iterdir()}
        with rclone_mount():
            pkx.refuses(1, "cannot write", "passwd", "mount/alice.key", "--remove")
            pkx.refuses(1, "cannot write", *REKEY, "mount/m.pkx")
            pkx.refuses(
                1, "cannot write", "decrypt", "-i", "alice.key", "-o", "mount/m", "mount/m.pkx"
            )
        # rclone itself leaves an empty file for each failure, which its mount does not show.
        assert {path.name: read(path) for path in store.iterdir() if read(path)} == before
    finally:
        unmount("umount", store)
