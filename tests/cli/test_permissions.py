"""Who may read an output: modes, groups and access lists."""

import os
import shutil
import subprocess

import pytest
from support import BINARY, IS_PLAIN_POSIX, faulty, mode_of, shell, write

NOBODY = 65534
REPLACEMENTS = [
    "rekey -i alice.key -r alice.pub d/m.pkx",
    "encrypt -r alice.pub --force -o d/m.pkx m",
]


@pytest.fixture(autouse=True)
def _sealed(pkx, keys):
    os.mkdir("d")
    pkx("encrypt", "-r", "alice.pub", "-o", "d/m.pkx", write("m", "hello"))


def set_list(*arguments):
    if not shutil.which("setfacl"):
        pytest.skip("setfacl is not installed")
    if subprocess.run(["setfacl", *arguments], capture_output=True, check=False).returncode != 0:
        pytest.skip("this file system has no access lists")


def rights(name):
    return shell(f"getfacl --omit-header --numeric {name}").stdout.decode().split()


def require_kept(before):
    """What cannot see access lists keeps the file for its owner alone."""
    if IS_PLAIN_POSIX:
        assert mode_of("d/m.pkx") == 0o600
    else:
        assert rights("d/m.pkx") == before


@pytest.mark.parametrize("lacks", [{}, {"no_tmpfile": 1}])
def test_a_new_file_follows_its_folder_as_the_shells_would(pkx, lacks):
    set_list("-d", "-m", f"u:{NOBODY}:rw,g::r,o::-", "d")
    shell("echo > d/shells")
    environment = faulty(**lacks)
    pkx("encrypt", "-r", "alice.pub", "-o", "d/new", "m", env=environment)
    pkx("decrypt", "-i", "alice.key", "-o", "d/plain", "d/new", env=environment)
    pkx("keygen", "-o", "d/k", env=environment)
    assert rights("d/new") == rights("d/k.pub") == rights("d/shells")
    assert mode_of("d/plain") == mode_of("d/k.key") == 0o600


@pytest.mark.parametrize("command", REPLACEMENTS)
def test_a_replacement_keeps_the_access_list(pkx, command):
    set_list("-m", f"u:{NOBODY}:rw,g::-,o::-", "d/m.pkx")
    before = rights("d/m.pkx")
    pkx(*command.split())
    require_kept(before)


@pytest.mark.parametrize("command", REPLACEMENTS)
def test_a_replacement_gains_nothing_from_its_folder(pkx, command):
    os.chmod("d/m.pkx", 0o640)
    set_list("-d", "-m", f"u:{NOBODY}:rw", "d")
    before = rights("d/m.pkx")
    pkx(*command.split())
    require_kept(before)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file to others")
@pytest.mark.parametrize("command", REPLACEMENTS)
def test_rights_never_pass_to_another_group(pkx, command):
    os.chown("d/m.pkx", NOBODY, NOBODY)
    os.chmod("d/m.pkx", 0o664)
    pkx(*command.split())
    status = os.stat("d/m.pkx")
    assert (status.st_uid, status.st_gid) == (NOBODY if "rekey" in command else 0, NOBODY)
    assert mode_of("d/m.pkx") == (0o600 if IS_PLAIN_POSIX else 0o664)

    shell(f"setpriv --bounding-set=-chown --inh-caps=-chown {BINARY} {command}")
    assert os.stat("d/m.pkx").st_gid != NOBODY
    assert mode_of("d/m.pkx") == (0o600 if IS_PLAIN_POSIX else 0o644)
