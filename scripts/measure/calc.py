"""calc encrypt beside DuckDB.

The table has the shape of the UCI Adult census data, 30 times over. Set ADULT_CSV to the path of
that file, with a header row, to use the real one.
"""

import os
import random
import statistics
import sys
from pathlib import Path

from .tools import ROOT, Ratios, digits, once, peak_mib, peer_times, sh, table

REPEATS = 30
ROWS = 32_561
# The largest value of each column of numbers; how many values a column of text has, and how long.
SHAPE: dict[str, int | tuple[int, int]] = {
    "age": 90,
    "workclass": (9, 8),
    "fnlwgt": 400_000,
    "education": (16, 8),
    "education-num": 16,
    "marital-status": (7, 14),
    "occupation": (15, 12),
    "relationship": (6, 9),
    "race": (5, 6),
    "sex": (2, 5),
    "capital-gain": 9,
    "capital-loss": 9,
    "hours-per-week": 99,
    "native-country": (42, 12),
    "salary": (2, 5),
}


def census() -> list[str]:
    if path := os.environ.get("ADULT_CSV"):
        return [line for line in Path(path).read_text().splitlines() if line]
    rng = random.Random(0)
    columns = []
    for shape in SHAPE.values():
        if isinstance(shape, int):
            columns.append([str(rng.randint(0, shape)) for _ in range(ROWS)])
            continue
        count, length = shape
        sizes = [length + rng.randint(-length // 3, length // 3) for _ in range(count)]
        words = ["".join(rng.choices("abcdefghijklmnop", k=size)).title() for size in sizes]
        columns.append(rng.choices(words, [2.0**-i for i in range(count)], k=ROWS))
    return [", ".join(row) for row in (tuple(SHAPE), *zip(*columns, strict=True))]


def measure() -> str:
    header, *lines = census()
    for name, repeats in (("small.csv", REPEATS // 5), ("census.csv", REPEATS)):
        Path(name).write_text("\n".join([header, *lines * repeats, ""]))
    size = f"{Path('census.csv').stat().st_size / 1e6:.0f} MB"
    sh("pkx keygen -q -s calc -o owner")
    encrypt = "pkx calc encrypt -q -r owner.pub --force"

    ratios = Ratios()
    for threads in sorted({1, len(os.sched_getaffinity(0))}):
        ours, theirs = [], []
        for _ in range(5):
            sh("rm -f all.pkxt table.parquet")  # freeing the last result is no part of the job
            ours.append(once(f"{encrypt} --threads {threads} -o all.pkxt census.csv"))
            peer = f"{sys.executable} {ROOT}/scripts/peers/parquet.py census.csv {threads}"
            theirs.append(peer_times(peer)["parquet"])
        job = f"`calc encrypt`, {size} in 15 columns, {threads} thread{'s' * (threads > 1)}"
        ratios.faster(job, statistics.median(ours), "DuckDB, to Parquet", statistics.median(theirs))

    rows = [
        [f"{len(lines) * repeats:,}", f"{digits(peak_mib(f'{encrypt} -o all.pkxt {name}'))} MiB"]
        for name, repeats in (("small.csv", REPEATS // 5), ("census.csv", REPEATS))
    ]
    return f"{ratios}\n\n{table(['Rows', 'Memory of `calc encrypt`'], rows)}"
