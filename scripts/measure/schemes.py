"""Single operations on loaded keys, beside OpenSSL, GMP and Crypto++."""

import statistics
import subprocess

from .tools import CURRENT_PKX, PEERS, ROOT, Targets, bench, medians, once, peer_times, sh

# The exponentiations that the Cramer-Shoup paper's algorithms take: to encrypt, and to decrypt.
POWERS = {
    "cs": (5, 4),
    "short-cs": (4, 3),
    "fast-short-cs": (4, 3),
    "linear-cs": (9, 6),
    "fast-linear-cs": (9, 6),
}


def timed(arguments: str) -> dict[tuple[str, str], float]:
    return medians(f"--seconds 1 {arguments}", CURRENT_PKX)


def hashed_elgamal(targets: Targets) -> None:
    times = timed("'hashed-elgamal:*x8' --op decap --baselines")
    for bits in (2048, 3072, 4096):
        name = f"hashed-elgamal:{bits}x8"
        rsa = times[f"openssl-rsa:{bits}", "decap"]
        targets.faster(f"`{name}` decap", times[name, "decap"], f"RSA-{bits}", rsa, 4)

    plain, split = (("hashed-elgamal:3072x1", "decap"), ("hashed-elgamal:3072x8", "decap"))
    one, two = (
        timed(f"'hashed-elgamal:3072*' --op decap --backend portable --threads {n}") for n in (1, 2)
    )
    targets.faster("`3072x8` decap, portable, one thread", one[split], "`3072x1`", one[plain], 2)
    targets.faster("The same on two threads", two[split], "one thread", one[split], 1.7)

    ours = statistics.mean(once(f"pkx keygen -q -s hashed-elgamal -o h{n}") for n in range(20))
    prime = f"{PEERS}/openssl prime -generate -safe -bits 1536"
    theirs = 2 * statistics.mean(once(prime) for _ in range(20))
    targets.faster(
        "`3072x8` keygen, mean of 20", ours, "two runs of `openssl prime -safe`", theirs, 4
    )


def beside_a_busy_core(targets: Targets) -> None:
    with subprocess.Popen(["yes"], stdout=subprocess.DEVNULL) as hog:
        try:
            one, two = (timed(f"hashed-elgamal:2048x8 --op decap --threads {n}") for n in (1, 2))
        finally:
            hog.kill()
    job = "`2048x8` decap on two threads, one core being busy"
    targets.within(job, max(two.values()), "one thread", max(one.values()), 1.05)


def cramer_shoup(targets: Targets) -> None:
    times = timed("'*cs:ffdhe3072' gmp-powm:3072 --op '*cap' --op exp")
    for family, counts in POWERS.items():
        name = f"{family}:ffdhe3072"
        for op, count in zip(("encap", "decap"), counts, strict=True):
            theirs = count * times["gmp-powm:3072", "exp"]
            targets.faster(f"`{name}` {op}", times[name, op], f"{count} `mpz_powm`", theirs, 2)


def smes(targets: Targets) -> None:
    for threads in (1, 2):
        times = timed(f"smes:9 --op '*cap' --baselines --threads {threads}")
        ours, theirs = (
            times[name, "encap"] + times[name, "decap"] for name in ("smes:9", "openssl-ml-kem:768")
        )
        targets.within(
            f"`smes:9` encap and decap, `--threads {threads}`", ours, "ML-KEM-768", theirs, 1.5
        )

    report = bench("--paper smes --backend avx2")
    per_kilocycle = 1e-6 / report["machine"]["clock_ghz"]
    for number in (8, 10):
        rows = [
            row
            for row in report["paper"]["rows"]
            if row["figure"].startswith(f"Table {number}:") and row["series"].startswith("smes")
        ]
        worst = max(rows, key=lambda row: row["ours"] / row["published"])
        job = f"{worst['series']} on avx2, the worst of Table {number}"
        ours, theirs = worst["ours"] * per_kilocycle, worst["published"] * per_kilocycle
        targets.within(job, ours, "the paper's cycles at this clock", theirs, 0.5)

    results = bench("--paper smes")["results"]
    for name in ("smes:9", "smes:12"):
        ours, theirs = (
            next(r["median_ns"] / 1e9 for r in results if r["scheme"] == name and r["op"] == op)
            for op in ("encap-beside-read", "read-key")
        )
        targets.within(f"`{name}` encap, one thread", ours, "one read of its key", theirs, 1.5)


def tori(targets: Targets) -> None:
    xtr = peer_times(f"{ROOT}/.cache/xtr")
    times = timed("'elgamal:t30*' --op exp --op 'dec*' --baselines --threads 1")
    for name, peer in (("t30-q32", "xtr-171/160"), ("t30-q64", "xtr-342/200")):
        targets.faster(f"`{name}` exp", times[f"elgamal:{name}", "exp"], peer.upper(), xtr[peer], 2)
    for name, target in (("t30-q32", 1.2), ("t30-q64", 1.2), ("t30-q128", 0.25)):
        ours, power = (times[f"elgamal:{name}", op] for op in ("decompress", "exp"))
        targets.within(f"`{name}` decompress", ours, "its exp", power, target)
    ours, theirs = times["elgamal:t30-q128", "decap"], times["openssl-ffdh:3072", "decap"]
    targets.faster("`elgamal:t30-q128` decap", ours, "ffdh3072", theirs, 1.5)


def measure() -> str:
    targets = Targets()
    for part in (hashed_elgamal, beside_a_busy_core, cramer_shoup, smes, tori):
        part(targets)
    chart = ROOT / "docs/charts/schemes.svg"
    names = "'*:ristretto255' '*3072*' 'smes:[91]*' cs-smes elgamal:t30-q128 'openssl-[xm]*'"
    sh(f"{CURRENT_PKX} bench {names} --op '*cap' --seconds 0.3 --force --plot {chart}")
    version = sh(f"{PEERS}/openssl version").split()[1]
    return f"The peers are from OpenSSL {version}.\n\n{targets}"
