"""Running and timing commands, and writing tables."""

import json
import os
import shlex
import statistics
import subprocess
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
AGE = ROOT / ".cache/age/bin"
PEERS = ROOT / ".cache/current/bin"
# The same sources, linked to the newest OpenSSL, so that its baselines run in pkx's own process.
CURRENT_PKX = str(ROOT / "build-current/pkx")
# What the static build sets for itself, which is too late for that one's shared libgomp.
os.environ["GOMP_SPINCOUNT"] = "40000"
os.environ["PATH"] = os.pathsep.join(map(str, [ROOT / "build", AGE, os.environ["PATH"], PEERS]))

KIB = 1024
MIB = 1024 * KIB
GIB = 1024 * MIB


def sh(script: str) -> str:
    arguments = ["bash", "-e", "-o", "pipefail", "-c", script]
    return subprocess.run(arguments, check=True, stdout=subprocess.PIPE, text=True).stdout


def read_afresh(*paths: Path) -> None:
    """Puts files into the page cache from disk. How one was written, by a linker or through a
    pipe, decides the size of its pages there, and so how quickly it is read or started."""
    for path in paths:
        with path.open("rb") as file:
            os.fsync(file.fileno())
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
            while file.read(MIB):
                pass


def once(command: str) -> float:
    """The seconds that a command takes. Only one that needs a shell gets one."""
    needs_shell = any(mark in command for mark in "|&;<>*$")
    words = ["bash", "-e", "-o", "pipefail", "-c", command] if needs_shell else shlex.split(command)
    discard = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    environment = dict(os.environb)
    start = time.perf_counter()
    _, status = os.waitpid(os.posix_spawnp(words[0], words, environment, file_actions=discard), 0)
    elapsed = time.perf_counter() - start
    if status != 0:
        raise RuntimeError(f"failed: {command}")
    return elapsed


def race(*commands: str, runs: int = 5, reset: str = "") -> list[float]:
    """Each command's median time. They take turns, after one round that is not counted."""
    times: list[list[float]] = [[] for _ in commands]
    for _ in range(runs + 1):
        for command, samples in zip(commands, times, strict=True):
            if reset:
                sh(reset)
            samples.append(once(command))
    return [statistics.median(samples[1:]) for samples in times]


def peak_mib(command: str) -> float:
    """The peak memory of the largest process of one command."""
    sh(f"/usr/bin/time -f %M -o peak bash -e -o pipefail -c {shlex.quote(command)} > /dev/null")
    return int(Path("peak").read_text()) / 1024


def bench(arguments: str, binary: str = "pkx") -> Any:
    return json.loads(sh(f"{binary} bench --format json {arguments}"))


def medians(arguments: str, binary: str = "pkx") -> dict[tuple[str, str], float]:
    """Seconds, by scheme and operation."""
    results = bench(arguments, binary)["results"]
    return {(each["scheme"], each["op"]): each["median_ns"] / 1e9 for each in results}


def setting(*peers: str, binary: str = "pkx", flags: str = "") -> str:
    """The sentence that begins a section: the machine, and the versions of pkx and of its peers."""
    machine = bench(f"ed25519 --op sign --seconds 0.001 {flags}", binary)["machine"]
    versions = machine["libraries"]
    return (
        f"{machine['cores']} cores of {machine['cpu']} at about {machine['clock_ghz']:.1f} GHz, "
        f"back end {machine['backend']}{' with IFMA' if machine['ifma'] else ''}. "
        f"pkx {versions['pkx']}, with OpenSSL {versions['openssl']}, GMP {versions['gmp']}, "
        f"libsodium {versions['libsodium']} and libgcrypt {versions['gcrypt'].partition('-')[0]}."
        + (f" Peers: {', '.join(peers)}." if peers else "")
    )


def peer_times(command: str) -> dict[str, float]:
    """Seconds, from a program in scripts/peers that prints names and nanoseconds."""
    return {name: float(ns) / 1e9 for name, ns in map(str.split, sh(command).splitlines())}


def digits(value: float) -> str:
    return f"{value:.0f}" if value >= 99.5 else f"{value:#.3g}"


def duration(seconds: float) -> str:
    if seconds < 1e-3:
        return f"{digits(seconds * 1e6)} µs"
    return f"{digits(seconds * 1e3)} ms" if seconds < 1 else f"{digits(seconds)} s"


def table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [heading, ["---"] * len(heading), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


class Ratios:
    """A table of pkx's times, each beside a peer's."""

    def __init__(self) -> None:
        self.rows: list[list[str]] = []

    def faster(self, job: str, ours: float, peer: str, theirs: float) -> None:
        ratio = f"{digits(theirs / ours)}x the speed"
        self.rows.append([job, duration(ours), peer, duration(theirs), ratio])

    def within(self, job: str, ours: float, peer: str, theirs: float) -> None:
        ratio = f"{digits(ours / theirs)}x the time"
        self.rows.append([job, duration(ours), peer, duration(theirs), ratio])

    def either(self, job: str, ours: float, peer: str, theirs: float) -> None:
        """Whichever way gives a ratio above one."""
        (self.faster if ours < theirs else self.within)(job, ours, peer, theirs)

    def __str__(self) -> str:
        return table(["Job", "pkx", "Beside", "Its time", "Ratio"], self.rows)
