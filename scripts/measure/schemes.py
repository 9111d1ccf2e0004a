"""Single operations and whole stanzas, beside OpenSSL, GMP and Crypto++."""

import os
import statistics
import subprocess
from pathlib import Path
from typing import Any
from unittest.mock import patch

from .tools import CURRENT_PKX, PEERS, ROOT, Ratios, bench, once, peer_times, race, setting, sh

SECONDS = 0.3
KEYS = 10
XTR = ROOT / ".cache/xtr"
# Hides AVX-512 F, DQ, IFMA, BW and VL from OpenSSL, and AVX-IFMA. See OPENSSL_ia32cap(3).
ONLY_AVX2 = {"OPENSSL_ia32cap": ":~0xC0230000:~0x80000000000000"}
# The exponentiations that the Cramer-Shoup paper's algorithms take: to encrypt, and to decrypt.
POWERS = {
    "cs": (5, 4),
    "short-cs": (4, 3),
    "fast-short-cs": (4, 3),
    "linear-cs": (9, 6),
    "fast-linear-cs": (9, 6),
}
CHARTED = (
    "xwing '*:ristretto255' '*cs:ffdhe3072' 'hashed-elgamal:3072*' smes:12 cs-smes:12 "
    "elgamal:t30-q128"
)


def machine() -> Any:
    return bench("ed25519 --op sign --seconds 0.001")["machine"]


def best_backend() -> str:
    return str(machine()["backend"])


def seconds(result: Any) -> float:
    return float(result["median_ns"] / 1e9)


def rated(result: Any) -> str:
    strength = f"{result['security_bits']} bits{', PQ' if result['post_quantum'] else ''}"
    return f"`{result['scheme']}` ({strength})"


def job_of(result: Any) -> str:
    threads = f"{result['threads']} thread{'s' if result['threads'] > 1 else ''}"
    return f"{rated(result)} {result['op']}, {threads}"


class Race:
    """One run of `pkx bench`, in which all the operations take turns."""

    def __init__(self, backend: str, arguments: str, binary: str = CURRENT_PKX) -> None:
        flags = f"--seconds {SECONDS} --backend {backend} {arguments}"
        self.results = bench(flags, binary)["results"]

    def find(self, scheme: str, op: str, threads: int | None = None) -> Any:
        return next(
            each
            for each in self.results
            if (each["scheme"], each["op"]) == (scheme, op)
            and threads in (None, each["threads_setting"])
        )

    def beside_baseline(self, ratios: Ratios, scheme: str, op: str, threads: int = 1) -> None:
        ours = self.find(scheme, op, threads)
        peer = self.find(ours["baseline"], op)
        ratios.either(job_of(ours), seconds(ours), rated(peer), seconds(peer))


def hashed_elgamal(ratios: Ratios, backend: str) -> None:
    names = [f"hashed-elgamal:{size}" for size in ("3072x8", "2048x8", "3072x1")]
    times = Race(backend, f"{' '.join(names)} --op '*cap' --baselines --sweep threads --threads 2")
    for name in names:
        for op in ("decap", "encap"):
            for threads in (2, 1):
                times.beside_baseline(ratios, name, op, threads)


def hashed_elgamal_processes(ratios: Ratios, backend: str) -> None:
    openssl = f"{PEERS}/openssl"
    flag = f"--backend {backend}"
    keygens = [
        (
            once(f"pkx keygen -q {flag} -s hashed-elgamal:3072x8 -o h{n}"),
            once(f"{openssl} genpkey -quiet -algorithm RSA -pkeyopt bits:3072 -out rsa.key"),
        )
        for n in range(KEYS)
    ]
    sh(f"head -c 32 /dev/urandom > m; {openssl} pkey -in rsa.key -pubout -out rsa.pub")
    pkeyutl = f"{openssl} pkeyutl -pkeyopt rsa_padding_mode:oaep"
    encrypt = f"pkx encrypt {flag} -r h0.pub m", f"{pkeyutl} -encrypt -pubin -inkey rsa.pub -in m"
    decrypt = f"pkx decrypt {flag} -i h0.key c", f"{pkeyutl} -decrypt -inkey rsa.key -in c.rsa"
    sh(f"{encrypt[0]} > c; {encrypt[1]} > c.rsa; {decrypt[0]} | cmp - m; {decrypt[1]} | cmp - m")
    for name, commands in (("decrypt", decrypt), ("encrypt", encrypt)):
        ours, theirs = race(*commands, runs=10 * KEYS)
        job = f"Whole `pkx {name}` of 32 bytes, `hashed-elgamal:3072x8`"
        ratios.either(job, ours, "`openssl pkeyutl`, RSA-3072", theirs)
    ours, theirs = map(statistics.mean, zip(*keygens, strict=True))
    ratios.either(f"Whole `pkx keygen` of it, mean of {KEYS}", ours, "`openssl genpkey`", theirs)


def beside_a_busy_core(ratios: Ratios, backend: str) -> None:
    flags = f"--op decap --sweep threads --threads 2 --backend {backend} --seconds {2 * SECONDS}"
    with subprocess.Popen(["yes"], stdout=subprocess.DEVNULL) as hog:
        try:
            one, two = map(seconds, bench(f"hashed-elgamal:2048x8 {flags}")["results"])
        finally:
            hog.kill()
    job = "`hashed-elgamal:2048x8` decap, 2 threads allowed, one core being busy"
    ratios.either(job, two, "1 thread", one)


def cramer_shoup(ratios: Ratios, backend: str) -> None:
    names = "'*cs:ffdhe3072' gmp-powm:3072"
    # With the system's GMP, since conda-forge's takes longer over mpz_powm, which flatters pkx.
    times = Race(backend, f"{names} --op '*cap' --op exp --sweep threads --threads 2", "pkx")
    power = seconds(times.find("gmp-powm:3072", "exp"))
    for family, (to_encrypt, to_decrypt) in POWERS.items():
        for op, threads, count in (
            ("encap", 2, to_encrypt),
            ("encap", 1, to_encrypt),
            ("decap", 1, to_decrypt),
        ):
            ours = times.find(f"{family}:ffdhe3072", op, threads)
            ratios.either(job_of(ours), seconds(ours), f"{count} `mpz_powm`", count * power)


def stanzas_and_smes(ratios: Ratios, backend: str) -> None:
    loaded = ("smes:12", "smes:9")
    names = ("xwing", "cs:ristretto255", "cs-smes:12", "smes:12", "elgamal:t30-q128")
    for chosen, ops in ((loaded, ("encap", "decap")), (names, ("wrap", "unwrap"))):
        flags = f"--op {ops[0]} --op {ops[1]} --baselines --threads 1"
        times = Race(backend, f"{' '.join(chosen)} {flags}")
        for name in chosen:
            for op in ops:
                times.beside_baseline(ratios, name, op)


def tori(ratios: Ratios, backend: str) -> None:
    xtr = peer_times(str(XTR))
    times = Race(backend, "elgamal:t30-q32 elgamal:t30-q64 --op exp --threads 1")
    for name, peer in (("t30-q32", "xtr-171/160"), ("t30-q64", "xtr-342/200")):
        ours = times.find(f"elgamal:{name}", "exp")
        ratios.either(job_of(ours), seconds(ours), peer.upper(), xtr[peer])


def draw(backend: str) -> str:
    chart = Path(f"charts/schemes-{backend}.svg")
    flags = f"--backend {backend} --threads 1 --force --plot {ROOT / 'docs' / chart}"
    sh(f"{CURRENT_PKX} bench {CHARTED} --op '*wrap' --baselines --seconds {SECONDS / 2} {flags}")
    return f"![A whole stanza on a freshly loaded key, on one thread, with {backend}]({chart})"


def measure(backend: str) -> str:
    ratios = Ratios()
    with patch.dict(os.environ, ONLY_AVX2 if backend == "avx2" else {}):
        hashed_elgamal(ratios, backend)
        hashed_elgamal_processes(ratios, backend)
        beside_a_busy_core(ratios, backend)
        cramer_shoup(ratios, backend)
        stanzas_and_smes(ratios, backend)
        tori(ratios, backend)
        chart = draw(backend)
    peers = (
        "the same OpenSSL",
        f"the system's GMP {machine()['libraries']['gmp']}",
        f"Crypto++ {sh(f'{XTR} --version').strip()}",
    )
    heading = setting(*peers, binary=CURRENT_PKX, flags=f"--backend {backend}")
    return f"{heading}\n\n{ratios}\n\n{chart}"
