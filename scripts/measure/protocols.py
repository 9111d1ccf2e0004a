"""The calculator, tallies and votes, through the real binary."""

import ctypes
import ctypes.util
import random
import statistics
import sys
from importlib.metadata import version
from pathlib import Path

from . import elections
from .tools import (
    ROOT,
    Ratios,
    digits,
    duration,
    medians,
    once,
    peak_mib,
    peer_times,
    race,
    setting,
    sh,
    table,
)

GROUPS = ("ristretto255", "t30-q128", "t30-q32")
VALUES = 100_000
SHORT_LIST = 1_000
TABLE_ROWS = (500_000, 5_000_000)
VOTERS = 50


def write_ages(name: str, rows: int) -> None:
    ages = random.Random(rows).choices([f"{age}\n" for age in range(17, 91)], k=rows)
    Path(name).write_text("age\n" + "".join(ages))


def calculator(ratios: Ratios) -> str:
    write_ages("ages.csv", 10_000)
    for name, scheme in (("owner", "calc"), ("paper", "calc:same-r-1024")):
        sh(f"pkx keygen -q -s {scheme} -o {name} --allow-weak")
        sh(f"pkx calc encrypt -r {name}.pub -o {name}.pkxt ages.csv --allow-weak")
    default, same_r = race(
        *(
            f"pkx calc run -i {name}.key {name}.pkxt --allow-weak 'variance(age)'"
            for name in ("owner", "paper")
        ),
        runs=3,
    )
    seal = peer_times(f"{sys.executable} {ROOT}/scripts/peers/seal.py ages.csv age")
    ratios.faster(
        "`calc run`, variance of 10,000 ages", default, "SEAL's BFV", seal["seal-variance"]
    )
    powm = 10_000 * medians("gmp-powm:1024 --seconds 0.3")["gmp-powm:1024", "exp"]
    ratios.faster("The same under `same-r-1024`", same_r, "one `mpz_powm` a value", powm)

    rows = []
    for count in TABLE_ROWS:
        write_ages("ages.csv", count)
        row = [f"{count:,}"]
        for command in (
            "pkx calc encrypt -r owner.pub --force -o big.pkxt ages.csv",
            "pkx calc run -i owner.key big.pkxt 'variance(age)'",
        ):
            row += [duration(race(command, runs=3)[0]), f"{digits(peak_mib(command))} MiB"]
        rows.append(row)
    return table(["Rows", "`calc encrypt`", "Memory", "`calc run`", "Memory"], rows)


def power_of(group: str) -> float:
    """One variable-base, constant-time exponentiation. On ristretto255, ElGamal's decap is that
    and a hash."""
    op = "decap" if group == "ristretto255" else "exp"
    return max(medians(f"elgamal:{group} --op {op} --threads 1 --seconds 0.2").values())


def tallies(ratios: Ratios, group: str) -> None:
    sh(f"pkx keygen -q -s elgamal:{group} -o {group} --allow-weak")
    flags = f"-r {group}.pub --allow-weak"
    sh(f"seq {SHORT_LIST} > numbers; pkx tally encrypt -q {flags} --force -o list numbers")
    steps = {"`tally encrypt` with its proofs": f"encrypt {flags} numbers"}
    if group != "ristretto255":  # the section of proofs has the rest for that group
        steps["`tally mix` with its proof"] = f"mix {flags} --force --transcript t list"
        steps["`tally add` with its checks"] = "add list"
    times = race(*(f"pkx tally {step} -q --threads 1" for step in steps.values()), runs=1)
    power = power_of(group)
    for step, seconds in zip(steps, times, strict=True):
        job = f"{step}, `{group}`, one thread, each of {SHORT_LIST:,}"
        ratios.within(job, seconds / SHORT_LIST, "one exponentiation", power)


def proved_tallies(ratios: Ratios) -> None:
    sh("pkx keygen -q -s elgamal -o proved")
    sh(f"seq {VALUES} | pkx tally encrypt -r proved.pub -o proved.tally")
    for job, command, runs in (
        ("`tally mix` with its proof", "mix -r proved.pub --force --transcript t proved.tally", 3),
        ("`tally verify` of that", "verify t", 5),
        ("`tally add` with its checks", "add proved.tally", 9),
    ):
        rounds = [
            (
                elections.sodium_multiplication(),
                *(once(f"pkx tally {command} -q --threads {n}") for n in (1, 2)),
            )
            for _ in range(runs)
        ]
        unit, one, two = map(statistics.median, zip(*rounds, strict=True))
        each = f"{job}, one thread, each of 100,000"
        ratios.within(each, one / VALUES, "one multiplication of libsodium's", unit)
        ratios.faster(f"{job}, two threads, all 100,000", two, "one thread", one)


def election(ratios: Ratios, group: str) -> list[str]:
    board = f"board-{group}"
    create = f"pkx vote create -q -s elgamal:{group} --allow-weak --question Yes? -R roster {board}"
    for step in (f"register --election {sh(create).strip()}", "prepare", "cast --choice yes"):
        sh(f"for key in voter*.key; do pkx vote {step} -q --allow-weak -i $key {board}; done")
    (seconds,) = race(f"pkx vote count --threads 1 {board}", runs=3)
    powers = 2 * VOTERS**2 + 10 * VOTERS
    job = f"`vote count` of 50 voters, `{group}`, one thread"
    ratios.within(job, seconds, f"its {powers:,} exponentiations", powers * power_of(group))
    size = sum(path.stat().st_size for path in Path(board).glob("*-1.pkx"))
    return [f"`{group}`", f"{8 * size / VOTERS:.0f} L"]


def sodium_version() -> str:
    """Of the system's library, which elections.sodium_multiplication times."""
    function = ctypes.CDLL(ctypes.util.find_library("sodium")).sodium_version_string
    function.restype = ctypes.c_char_p
    return str(function().decode())


def measure_proofs() -> str:
    ratios = Ratios()
    proved_tallies(ratios)
    elections.count(ratios)
    return f"{setting(f'libsodium {sodium_version()}')}\n\n{ratios}"


def measure() -> str:
    ratios = Ratios()
    tables = calculator(ratios)
    for group in GROUPS:
        tallies(ratios, group)
    for n in range(VOTERS):
        sh(f"pkx keygen -q -s ed25519 -o voter{n}; pkx pubkey --line voter{n}.pub >> roster")
    sizes = [election(ratios, group) for group in GROUPS]
    heading = ["Group", "Bits that one of L = 50 voters posts, envelopes included (paper: 1253 L)"]
    peers = setting(f"TenSEAL {version('tenseal')}", "the same GMP")
    return f"{peers}\n\n{ratios}\n\n{tables}\n\n{table(heading, sizes)}"
