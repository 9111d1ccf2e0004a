"""The calculator's servers as separate commands: confined, failing, and behind a real sshd."""

import getpass
import os
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest
from support import BINARY, ROOT, read, write

RUN = ("calc", "run", "-i", "owner.key")
TRANSFORMATION = "pkx calc serve transformation -i owner.key"
LONG = 800_000
SSHD = shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin")

# Passes a server's output on until an offset, and misbehaves there.
RELAY = """
import os, socket, sys, time
fault, left = sys.argv[1], int(sys.argv[2])
while data := bytearray(os.read(0, 65536)):
    if 0 <= left < len(data):
        if fault == "corrupt":
            data[left] ^= 1
        else:
            os.write(1, data[:left])
            time.sleep(60 if fault == "stall" else 0)
            socket.socket(fileno=1).shutdown(socket.SHUT_WR)  # as if all who hold it had died
            break
    left -= os.write(1, data)
"""


@pytest.fixture(autouse=True)
def _staff(pkx):
    pkx("keygen", "-s", "calc", "-o", "owner")
    os.mkdir("root")
    pkx("calc", "encrypt", "-r", "owner.pub", "-o", "root/t.pkxt", ROOT / "examples/staff.csv")


def calculation(transformation=TRANSFORMATION, root="root"):
    words = ["calc", "serve", "calculation", "--root", root, "--transformation-server"]
    return shlex.join([str(BINARY), *words, transformation])


def ask(server, table="t.pkxt"):
    return (*RUN, "--calculation-server", server, table, "sum(age^3)")


ANSWER = [b"sum(age^3)", b"993669"]


def test_a_server_reads_only_below_its_root(pkx):
    shutil.copy("root/t.pkxt", "outside.pkxt")
    os.mkdir("root-2")
    shutil.copy("root/t.pkxt", "root-2")
    os.symlink("../outside.pkxt", "root/out.pkxt")
    os.symlink("..", "root/up")
    os.symlink("t.pkxt", "root/in; $(touch ran).pkxt")
    os.mkfifo("root/fifo.pkxt")
    for name in ("t.pkxt", "in; $(touch ran).pkxt", Path("root/t.pkxt").resolve()):
        assert pkx(*ask(calculation(), name)).stdout.split() == ANSWER
    assert not Path("ran").exists()
    outside = ["../outside.pkxt", "../absent.pkxt", "../root-2/t.pkxt", "out.pkxt"]
    for name in (
        *outside,
        "up/outside.pkxt",
        "none/../../outside.pkxt",
        Path("owner.key").resolve(),
    ):
        pkx.refuses(2, "below its root", *ask(calculation(), name))
    pkx.refuses(2, "not a regular file", *ask(calculation(), "fifo.pkxt"))
    pkx.refuses(1, "absent.pkxt", *ask(calculation(), "absent.pkxt"))


def test_an_error_is_printed_once(pkx):
    for server in ([], ["--calculation-server", calculation(root=".")]):
        for asked in (["root/t.pkxt", "sum(none)"], ["owner.pub", "count()"]):
            assert pkx(*RUN, *server, *asked, code={2, 4}).stderr.count("error:") == 1


def test_the_transformation_server_hears_no_name_when_a_query_fails(pkx):
    intact = read("root/t.pkxt")
    write("root/layoffs-cut.pkxt", intact[:-10])
    for name, code in (("layoffs-none.pkxt", 1), ("../layoffs.pkxt", 2), ("layoffs-cut.pkxt", 4)):
        done = pkx(*ask(calculation(f"tee heard | {TRANSFORMATION} | cat"), name), code=code)
        assert name in done.stderr
        assert b"given up" in read("heard")
        assert b"layoffs" not in read("heard")


def test_a_misconfigured_server_is_named(pkx):
    pkx("keygen", "-s", "calc", "-o", "other")
    pkx.refuses(3, "holds another key", *ask(calculation(TRANSFORMATION.replace("owner", "other"))))
    lost = calculation(TRANSFORMATION.replace("owner", "lost"))
    pkx.refuses(1, "the transformation server: cannot open lost.key", *ask(lost))
    pkx.refuses(2, "no transformation server", *ask("pkx calc serve calculation"))
    pkx.refuses(2, "starts its own", *ask("true"), "--transformation-server", "true")
    pkx.refuses(1, "the calculation server stopped", *ask("no-such-command"))
    pkx.refuses(4, "login script", *ask(f"echo Welcome; {calculation()}"))
    pkx.refuses(4, "out of turn", *ask("cat"))
    pkx("calc", "serve", "transformation", "-i", "owner.key", data=bytes(100), code=4)


@pytest.mark.parametrize("server", ["calculation", "transformation"])
@pytest.mark.parametrize(
    ("fault", "code", "words"),
    [("die", 1, "stopped"), ("stall", 1, "stalled"), ("corrupt", 4, "sent a corrupted message")],
)
def test_a_failing_server_gives_an_error_and_no_number(pkx, server, fault, code, words):
    command = calculation() if server == "calculation" else TRANSFORMATION
    table = "t.pkxt" if server == "calculation" else "root/t.pkxt"

    def query(through):
        return (*RUN, "--timeout", 1, f"--{server}-server", f"{command} | {through}", table)

    assert pkx(*query("tee sent"), "sum(age^3)").stdout.split() == ANSWER
    write("relay.py", RELAY)
    size = len(read("sent"))
    for offset in [size - 1] if fault == "stall" else [40, size // 2, size - 1]:
        relay = f"{shlex.quote(sys.executable)} relay.py {fault} {offset}"
        # Anything left running would hold standard error open, and so time out.
        done = pkx(*query(relay), "sum(age^3)", code=code, timeout=30)
        assert f"the {server} server {words}" in done.stderr
        assert done.stdout == b""


def test_a_slow_query_may_outlast_the_timeout(pkx):
    rows = 8192 * 18
    pkx("calc", "encrypt", "-r", "owner.pub", "-o", "long.pkxt", data=b"x\n" + b"2\n" * rows)
    # At 0.1 s for each 64 KiB, the openings take longer than the 3 s that the owner would wait.
    script = (
        "import os, time\n"
        "while data := os.read(0, 65536): time.sleep(len(data) / 655360); os.write(1, data)"
    )
    slow = f"{TRANSFORMATION} | {shlex.join([sys.executable, '-c', script])}"
    done = pkx(*RUN, "--timeout", 1, "--transformation-server", slow, "long.pkxt", "sum(x^2)")
    assert int(done.stdout.split()[1]) == 4 * rows


def start_long_table(pkx, expression):
    """A query whose result is far more than the pipes and sockets on its way can hold."""
    pkx("calc", "encrypt", "-r", "owner.pub", "-o", "long.pkxt", data=b"x\n" + b"2\n" * LONG)
    command = [BINARY, *RUN, "--timeout", "1", "long.pkxt", expression]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


# The servers wait to write in the first case, and to read in the second.
@pytest.mark.parametrize("expression", ["y = x + 2", "y = x^2"])
def test_a_slow_reader_may_outlast_the_timeout(pkx, expression):
    with start_long_table(pkx, expression) as query:
        query.stdout.peek()
        time.sleep(4)  # the transformation server would wait 3 s
        table, errors = query.stdout.read(), query.stderr.read()
    assert query.returncode == 0, errors.decode()
    assert pkx("calc", "decrypt", "-i", "owner.key", data=table).stdout == b"y\n" + b"4\n" * LONG


def test_a_reader_that_leaves_ends_all_three_parties_quietly(pkx):
    with start_long_table(pkx, "y = x^2") as query:
        query.stdout.read(1)
        query.stdout.close()
        assert query.stderr.read() == b""  # which ends only once the servers have
    assert query.returncode == -signal.SIGPIPE


@pytest.mark.skipif(os.getuid() != 0, reason="every other test already runs without privileges")
def test_children_start_without_privileges(pkx):
    nobody = 65534
    with tempfile.TemporaryDirectory() as folder:
        os.chown(folder, nobody, nobody)
        for path in (BINARY, "owner.key", "root/t.pkxt"):
            os.chown(shutil.copy(path, folder), nobody, nobody)
        done = subprocess.run(
            [f"./{BINARY.name}", *RUN, "t.pkxt", "sum(age^3)"],
            cwd=folder,
            user=nobody,
            group=nobody,
            extra_groups=[],
            capture_output=True,
        )
    assert done.stdout.split() == ANSWER, done.stderr.decode()


@pytest.fixture
def ssh(tmp_path):
    """The command that logs in to an sshd of this test's own, on loopback, with its own keys."""
    if SSHD is None or shutil.which("ssh") is None:
        pytest.skip("OpenSSH's server or client is not installed")
    for name in ("host", "client"):
        keygen = ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / name]
        subprocess.run(keygen, check=True)
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    write(tmp_path / "known", f"[127.0.0.1]:{port} {(tmp_path / 'host.pub').read_text()}")
    write(
        tmp_path / "sshd_config",
        f"ListenAddress 127.0.0.1:{port}\nHostKey {tmp_path}/host\nPidFile none\n"
        f"AuthorizedKeysFile {tmp_path}/client.pub\nAuthenticationMethods publickey\n"
        "StrictModes no\nUsePAM no\nDisableForwarding yes\nPermitUserRC no\n",
    )
    write(
        tmp_path / "ssh_config",
        f"Host server\nHostName 127.0.0.1\nPort {port}\nUser {getpass.getuser()}\n"
        f"IdentityFile {tmp_path}/client\nIdentitiesOnly yes\nIdentityAgent none\nBatchMode yes\n"
        f"UserKnownHostsFile {tmp_path}/known\nGlobalKnownHostsFile none\n",
    )
    if os.getuid() == 0:
        os.makedirs("/run/sshd", 0o755, exist_ok=True)  # where its unprivileged half is confined
    log = write(tmp_path / "log", "")
    with subprocess.Popen([SSHD, "-D", "-f", tmp_path / "sshd_config", "-E", log]) as daemon:
        try:
            deadline = time.monotonic() + 30
            while "listening" not in log.read_text():
                assert daemon.poll() is None, log.read_text()
                assert time.monotonic() < deadline, log.read_text()
                time.sleep(0.01)
            yield lambda command: shlex.join(
                ["ssh", "-F", str(tmp_path / "ssh_config"), "server", command]
            )
        finally:
            daemon.terminate()


def test_each_server_behind_ssh(pkx, ssh, tmp_path):
    key, root = Path("owner.key").resolve(), Path("root").resolve()
    transformation = shlex.join([str(BINARY), "calc", "serve", "transformation", "-i", str(key)])
    server = ssh(calculation(ssh(transformation), str(root)))
    rows = range(30_000)
    text = "x\n" + "".join(f"{row}\n" for row in rows)
    pkx("calc", "encrypt", "-r", "owner.pub", "-o", "root/long.pkxt", data=text.encode())
    table = pkx(*RUN, "--calculation-server", server, "long.pkxt", "y = x^3").stdout
    cubes = pkx("calc", "decrypt", "-i", key, data=table).stdout.split()
    assert cubes == [b"y", *(b"%d" % row**3 for row in rows)]
    assert (tmp_path / "log").read_text().count("Accepted publickey") == 2
    pkx.refuses(2, "below its root", *ask(server, "../owner.key"))
