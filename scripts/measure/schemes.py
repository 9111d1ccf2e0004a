"""Single operations on loaded keys, beside OpenSSL, GMP and Crypto++."""

import statistics
import subprocess

from .tools import CURRENT_PKX, PEERS, ROOT, Ratios, bench, medians, once, peer_times, sh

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


def hashed_elgamal(ratios: Ratios) -> None:
    times = timed("'hashed-elgamal:*x8' --op decap --baselines")
    for bits in (2048, 3072, 4096):
        name = f"hashed-elgamal:{bits}x8"
        rsa = times[f"openssl-rsa:{bits}", "decap"]
        ratios.faster(f"`{name}` decap", times[name, "decap"], f"RSA-{bits}", rsa)

    plain, split = (("hashed-elgamal:3072x1", "decap"), ("hashed-elgamal:3072x8", "decap"))
    one, two = (
        timed(f"'hashed-elgamal:3072*' --op decap --backend portable --threads {n}") for n in (1, 2)
    )
    ratios.faster("`3072x8` decap, portable, one thread", one[split], "`3072x1`", one[plain])
    ratios.faster("The same on two threads", two[split], "one thread", one[split])

    ours = statistics.mean(once(f"pkx keygen -q -s hashed-elgamal -o h{n}") for n in range(20))
    prime = f"{PEERS}/openssl prime -generate -safe -bits 1536"
    theirs = 2 * statistics.mean(once(prime) for _ in range(20))
    ratios.faster("`3072x8` keygen, mean of 20", ours, "two runs of `openssl prime -safe`", theirs)


def beside_a_busy_core(ratios: Ratios) -> None:
    with subprocess.Popen(["yes"], stdout=subprocess.DEVNULL) as hog:
        try:
            one, two = (timed(f"hashed-elgamal:2048x8 --op decap --threads {n}") for n in (1, 2))
        finally:
            hog.kill()
    job = "`2048x8` decap on two threads, one core being busy"
    ratios.within(job, max(two.values()), "one thread", max(one.values()))


def cramer_shoup(ratios: Ratios) -> None:
    times = timed("'*cs:ffdhe3072' gmp-powm:3072 --op '*cap' --op exp")
    for family, counts in POWERS.items():
        name = f"{family}:ffdhe3072"
        for op, count in zip(("encap", "decap"), counts, strict=True):
            theirs = count * times["gmp-powm:3072", "exp"]
            ratios.faster(f"`{name}` {op}", times[name, op], f"{count} `mpz_powm`", theirs)


def smes(ratios: Ratios) -> None:
    for threads in (1, 2):
        times = timed(f"smes:9 --op '*cap' --baselines --threads {threads}")
        ours, theirs = (
            times[name, "encap"] + times[name, "decap"] for name in ("smes:9", "openssl-ml-kem:768")
        )
        ratios.within(
            f"`smes:9` encap and decap, `--threads {threads}`", ours, "ML-KEM-768", theirs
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
        ratios.within(job, ours, "the paper's cycles at this clock", theirs)

    results = bench("--paper smes")["results"]
    for name in ("smes:9", "smes:12"):
        ours, theirs = (
            next(r["median_ns"] / 1e9 for r in results if r["scheme"] == name and r["op"] == op)
            for op in ("encap-beside-read", "read-key")
        )
        ratios.within(f"`{name}` encap, one thread", ours, "one read of its key", theirs)


def tori(ratios: Ratios) -> None:
    xtr = peer_times(f"{ROOT}/.cache/xtr")
    times = timed("'elgamal:t30*' --op exp --op 'dec*' --baselines --threads 1")
    for name, peer in (("t30-q32", "xtr-171/160"), ("t30-q64", "xtr-342/200")):
        ratios.faster(f"`{name}` exp", times[f"elgamal:{name}", "exp"], peer.upper(), xtr[peer])
    for name in ("t30-q32", "t30-q64", "t30-q128"):
        ours, power = (times[f"elgamal:{name}", op] for op in ("decompress", "exp"))
        ratios.within(f"`{name}` decompress", ours, "its exp", power)
    ours, theirs = times["elgamal:t30-q128", "decap"], times["openssl-ffdh:3072", "decap"]
    ratios.faster("`elgamal:t30-q128` decap", ours, "ffdh3072", theirs)


def measure() -> str:
    ratios = Ratios()
    for part in (hashed_elgamal, beside_a_busy_core, cramer_shoup, smes, tori):
        part(ratios)
    chart = ROOT / "docs/charts/schemes.svg"
    names = "'*:ristretto255' '*3072*' 'smes:[91]*' cs-smes elgamal:t30-q128 'openssl-[xm]*'"
    sh(f"{CURRENT_PKX} bench {names} --op '*cap' --seconds 0.3 --force --plot {chart}")
    version = sh(f"{PEERS}/openssl version").split()[1]
    return f"The peers are from OpenSSL {version}.\n\n{ratios}"
