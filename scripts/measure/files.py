"""Whole processes, beside age."""

from .tools import Ratios, digits, peak_mib, race, setting, sh, table

ENCRYPT = "pkx encrypt -r k.pub"
DECRYPT = "pkx decrypt -i k.key"
AGE_DECRYPT = "age -d -i age.key"


def large_files(ratios: Ratios, age: str) -> None:
    sh(f"head -c 1G /dev/urandom > m; {ENCRYPT} m > m.pkx; {age} -o m.age m; sync")
    ours, theirs, copy, rekey = race(
        f"{ENCRYPT} -o out m",
        f"{age} -o out m && sync out",
        "cp --reflink=never m out && sync out",
        "pkx rekey -i k.key -r k.pub -o out m.pkx",
        reset="rm -f out",
    )
    ratios.faster("Encrypt 1 GiB, file to file, flushed", ours, "age, then sync", theirs)
    ratios.faster("The same", ours, "cp, then sync", copy)
    ratios.within("Rekey 1 GiB", rekey, "pkx encrypt", ours)
    ours, theirs = race(
        f"{DECRYPT} -o out m.pkx", f"{AGE_DECRYPT} -o out m.age && sync out", reset="rm -f out"
    )
    ratios.faster("Decrypt 1 GiB, file to file, flushed", ours, "age, then sync", theirs)
    for job, first, second in (
        ("Encrypt", f"cat m | {ENCRYPT}", f"cat m | {age}"),
        ("Decrypt", f"cat m.pkx | {DECRYPT}", f"cat m.age | {AGE_DECRYPT}"),
    ):
        ours, theirs = race(f"{first} | cat", f"{second} | cat")
        ratios.faster(f"{job} 1 GiB, pipe to pipe", ours, "age", theirs)


def armor(ratios: Ratios, age: str) -> None:
    sh(f"head -c 256M m > a; {ENCRYPT} -a a > a.pkx; {age} -a -o a.age a; sync")
    for job, first, second in (
        ("Encrypt 256 MiB to armor", f"{ENCRYPT} -a -o out a", f"{age} -a -o out a"),
        ("Decrypt it", f"{DECRYPT} -o out a.pkx", f"{AGE_DECRYPT} -o out a.age"),
    ):
        ours, theirs = race(first, f"{second} && sync out", reset="rm -f out")
        ratios.faster(job, ours, "age, then sync", theirs)


def small_files(ratios: Ratios, age: str) -> None:
    sh(f"head -c 1K m > s; {ENCRYPT} -o s.pkx s; {age} -o s.age s; pkx keygen -q -s cs-smes -o q")
    ours, theirs = race(f"{ENCRYPT} s", f"{age} s", runs=200)
    ratios.faster("Encrypt 1 KiB to standard output", ours, "age", theirs)
    hedged, theirs = race("pkx encrypt -r q.pub s", f"{age} s", runs=50)
    ratios.within("The same with `cs-smes:12`", hedged, "age", theirs)
    (keygen,) = race("pkx keygen -q -s cs-smes -o q", reset="rm q.key q.pub", runs=20)
    ratios.within("Make a `cs-smes:12` key", keygen, "age, encrypting 1 KiB", theirs)
    ours, theirs = race(f"{DECRYPT} s.pkx", f"{AGE_DECRYPT} s.age", runs=200)
    ratios.faster("Decrypt 1 KiB to standard output", ours, "age", theirs)

    sh("mkdir many; head -c 4000K m | split -b 4K - many/")
    ours, theirs = race(
        f"{ENCRYPT} --batch -o sealed many/*",
        f'cd many; for f in *; do {age} -o "../sealed/$f" "$f"; done',
        reset="rm -rf sealed; mkdir sealed; sync",
    )
    ratios.faster("`--batch` of 1,000 files of 4 KiB, flushed", ours, "a loop over age", theirs)


def huge_file(ratios: Ratios, age: str) -> str:
    rows = []
    for size in (1, 10):
        sh(f"rm -f out h h.pkx; truncate -s {size}G h")
        peaks = [peak_mib(f"{ENCRYPT} -o h.pkx h"), peak_mib(f"{DECRYPT} -o out h.pkx")]
        rows.append([f"{size} GiB", *(f"{digits(peak)} MiB" for peak in peaks)])
    peaks = [
        peak_mib(f"{ENCRYPT} -a --force -o out a"),
        peak_mib(f"{DECRYPT} --force -o out a.pkx"),
    ]
    rows.append(["256 MiB, armored", *(f"{digits(peak)} MiB" for peak in peaks)])
    peaks = [peak_mib(f"pkx {age} -o out m"), peak_mib(f"pkx {AGE_DECRYPT} -o out m.age")]
    rows.append(["1 GiB in age's format", *(f"{digits(peak)} MiB" for peak in peaks)])

    sh(f"head -c 1M m | {ENCRYPT} -o one.pkx")
    far, near = race(
        f"{DECRYPT} --range 9000000000:1024 h.pkx",
        f"{DECRYPT} --range 900000:1024 one.pkx",
        runs=200,
    )
    ratios.within("`--range` of 1 KiB in 10 GiB", far, "the same in 1 MiB", near)
    return table(["Peak memory", "Encrypt", "Decrypt"], rows)


def with_keys() -> str:
    """Makes a key for each tool, and returns the command by which age encrypts."""
    sh("pkx keygen -q -o k; age-keygen -o age.key 2> /dev/null")
    return "age -r " + sh("age-keygen -y age.key").strip()


def age_version() -> str:
    return "age " + sh("age --version").strip().removeprefix("v")


def measure() -> str:
    age = with_keys()
    ratios = Ratios()
    large_files(ratios, age)
    armor(ratios, age)
    small_files(ratios, age)
    memory = huge_file(ratios, age)
    return f"{setting(age_version())}\n\n{ratios}\n\n{memory}"
