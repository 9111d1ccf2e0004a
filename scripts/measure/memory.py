"""1 GiB from the page cache to nowhere, beside gpg and age, so that the ciphers set the pace."""

import os
from pathlib import Path

from .files import AGE_DECRYPT, age_version, with_keys
from .tools import CURRENT_PKX, PEERS, Ratios, bench, race, read_afresh, setting, sh

GPG = f"{PEERS}/gpg --quiet --batch --no-tty"
GPG_ENCRYPT = f"{GPG} -z0 --force-ocb -r bench -e"


def cipher_backend() -> str:
    """What libgcrypt may use. The line intel-avx512 in /etc/gcrypt/hwf.deny masks that."""
    return "avx512" if "intel-avx512" in sh(f"{PEERS}/gpgconf --show-versions") else "avx2"


def libgcrypt_of(pkx: str) -> str:
    version = bench("ed25519 --op sign", pkx)["machine"]["libraries"]["gcrypt"]
    return f"libgcrypt {version.partition('-')[0]}"


def rows(ratios: Ratios, verb: str, ours: str, gpg: str, age: str) -> None:
    """pkx with the system's libgcrypt, and with the one that gpg has."""
    builds = {libgcrypt_of(pkx): pkx for pkx in (CURRENT_PKX, "pkx")}
    jobs = {f"{verb}, {library}": f"{pkx} {ours}" for library, pkx in builds.items()}
    alone = {f"{job}, one thread": f"{command} --threads 1" for job, command in jobs.items()}
    as_age = {f"{verb} age's format, {library}": f"{pkx} {age}" for library, pkx in builds.items()}
    commands = jobs | alone | as_age
    by_gpg, by_age, *times = race(gpg, age, *commands.values(), runs=9)
    for job, time in zip(commands, times, strict=True):
        if job not in as_age:
            ratios.faster(job, time, "gpg", by_gpg)
        if job not in alone:
            ratios.faster(job, time, "age", by_age)


def measure() -> str:
    age = with_keys()
    Path("gnupg").mkdir(mode=0o700)
    os.environ["GNUPGHOME"] = str(Path("gnupg").resolve())
    try:
        sh(
            f"{GPG} --passphrase '' --quick-gen-key bench future-default default 2> /dev/null\n"
            f"head -c 1G /dev/urandom > m; pkx encrypt -r k.pub -o m.pkx m; {age} -o m.age m\n"
            f"{GPG_ENCRYPT} -o m.gpg m 2> /dev/null"
        )
        read_afresh(Path("m"), *Path().glob("m.*"))
        ratios = Ratios()
        rows(ratios, "Encrypt", "encrypt -r k.pub m", f"{GPG_ENCRYPT} -o - m", f"{age} m")
        rows(ratios, "Decrypt", "decrypt -i k.key m.pkx", f"{GPG} -d m.gpg", f"{AGE_DECRYPT} m.age")
    finally:
        sh(f"{PEERS}/gpgconf --kill all")
    gpg_version = sh(f"{GPG} --version").split()[2]
    machine = setting(f"gpg {gpg_version}", age_version(), flags=f"--backend {cipher_backend()}")
    return f"{machine}\n\n{ratios}"
