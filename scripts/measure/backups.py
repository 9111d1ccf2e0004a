"""Signed files, trees and salvage, through the binary."""

from .files import AGE_DECRYPT, DECRYPT, ENCRYPT, age_version, with_keys
from .tools import Ratios, once, race, setting, sh


def signed_files(ratios: Ratios, age: str) -> None:
    sign = f"{ENCRYPT} --sign k.key m"
    sh(f"{sign} > m.signed; {age} -o m.age m; sync")
    ours, theirs = race(sign, f"{age} m")
    ratios.within("Encrypt and sign 1 GiB", ours, "age, unsigned", theirs)
    ours, theirs = race(f"{DECRYPT} --from k.pub m.signed", f"{AGE_DECRYPT} m.age")
    ratios.within("Decrypt and verify it", ours, "age, unsigned", theirs)


def salvage(ratios: Ratios) -> None:
    sh(f"{ENCRYPT} m > m.pkx; cp m.pkx hurt")
    for sector in (9, 900_000, 1_900_000):
        sh(f"dd if=/dev/zero of=hurt bs=512 seek={sector} count=1 conv=notrunc status=none")
    sh("sync")
    ours, whole = race(f"{DECRYPT} --salvage hurt 2> /dev/null || [ $? = 4 ]", f"{DECRYPT} m.pkx")
    ratios.within("Salvage 1 GiB with three bad sectors", ours, "pkx decrypt", whole)


def tree(ratios: Ratios, age: str) -> None:
    sh(
        "for d in {1..100}; do mkdir -p tree/$d; head -c 100K m | split -b 1K - tree/$d/; done\n"
        f"{ENCRYPT} -q --batch -o ours tree\n"
        f"pkx encrypt -q {age.removeprefix('age ')} --batch -o theirs tree; sync"
    )
    (ours,) = race("pkx rekey -q -i k.key -r k.pub --batch ours", runs=3)
    theirs = once(
        f"for f in theirs/*/*; do {AGE_DECRYPT} $f | {age} -o $f.new; mv $f.new $f; done; sync"
    )
    ratios.faster("Rekey a tree of 10,000 files of 1 KiB, flushed", ours, "a loop over age", theirs)


def measure() -> str:
    age = with_keys()
    sh("head -c 1G /dev/urandom > m")
    ratios = Ratios()
    signed_files(ratios, age)
    salvage(ratios)
    tree(ratios, age)
    return f"{setting(age_version())}\n\n{ratios}"
