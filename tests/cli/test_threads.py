"""When compute loops start threads, and what happens when the system refuses them."""

import os
import resource
import shutil
import subprocess
import tempfile

import pytest
from support import BINARY, KIB, noise, write

pytestmark = pytest.mark.skipif("PKX_SANITIZED" in os.environ, reason="sanitizers start threads")


@pytest.mark.skipif(shutil.which("strace") is None, reason="strace is not installed")
def test_a_small_file_starts_no_thread(pkx, keys):
    def threads_started(*arguments):
        trace = ["strace", "-qq", "-f", "-o", "trace", "-e", "trace=?clone,?clone3"]
        subprocess.run([*trace, BINARY, *arguments, "--threads", "4"], check=True)
        with open("trace") as calls:  # Only root can see the flags, as pkx hides its memory.
            return "clone" in calls.read()

    write("m", noise(KIB))
    assert not threads_started("encrypt", "-r", "alice.pub", "-o", "m.pkx", "m")
    assert not threads_started("decrypt", "-i", "alice.key", "-o", "out", "m.pkx")
    assert threads_started("keygen", "-s", "cs-smes", "-o", "large")


@pytest.mark.parametrize("most_processes", [1, 2, 3, 8])
def test_a_refused_thread_only_slows_compute_loops(pkx, most_processes):
    # The limit does not bind root, and counts all of a user's processes, so root takes a new user.
    user = 60_000 + most_processes
    identity = {"user": user, "group": user, "extra_groups": []} if os.getuid() == 0 else {}
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        program = shutil.copy(BINARY, folder)

        def limited(*arguments, data=b""):
            done = subprocess.run(
                [program, *arguments, "--threads", "12"],
                input=data,
                cwd=folder,
                capture_output=True,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NPROC, (most_processes,) * 2),
                **identity,
            )
            assert done.returncode == 0, done.stderr.decode()
            return done.stdout

        numbers = b"".join(b"%d\n" % number for number in range(500))
        limited("keygen", "-s", "elgamal", "-o", "k")
        sealed = limited("tally", "encrypt", "-r", "k.pub", data=numbers)
        assert limited("tally", "decrypt", "-i", "k.key", data=sealed) == numbers
