"""Times Microsoft SEAL's BFV, through TenSEAL, on the sums that a variance needs.

Usage: seal.py CSV COLUMN [ROWS]

Reads the first ROWS (default: 10,000) whole numbers of a column, and prints one line for each
measurement: its name, and the median time in nanoseconds. seal-variance is the counterpart of
`pkx calc run`: from encrypted values to the decrypted sum and sum of squares. It leaves out
start-up, key generation and reading the ciphertexts, so it flatters SEAL.
"""

import argparse
import csv
import itertools
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any, TypeVar

import tenseal  # type: ignore[import-untyped, import-not-found, unused-ignore]

Result = TypeVar("Result")

DEGREE = 8192
SLOTS = DEGREE // 2  # TenSEAL sums over one row of the batching matrix
SAMPLES = 7


def read_column(path: str, column: str, rows: int) -> list[int]:
    with open(path, newline="", encoding="utf-8-sig") as file:
        records = csv.DictReader(file, skipinitialspace=True)
        if column not in (records.fieldnames or []):
            sys.exit(f"{path} has no column {column!r}")
        return [int(record[column]) for record in itertools.islice(records, rows)]


def plain_modulus(values: list[int]) -> int:
    """A prime that allows batching, just wide enough for the signed sum of squares."""
    bits = max(20, sum(value * value for value in values).bit_length() + 2)
    candidates = range(2 ** (bits - 1) + 1, 2**bits, 2 * DEGREE)
    return next(n for n in candidates if all(pow(base, n - 1, n) == 1 for base in range(2, 50)))


def measure(name: str, work: Callable[[], Result], check: Callable[[Result], bool]) -> Result:
    times = []
    for _ in range(SAMPLES):
        start = time.perf_counter_ns()
        result = work()
        times.append(time.perf_counter_ns() - start)
        if not check(result):
            sys.exit(f"{name} computed a wrong result")
    print(name, statistics.median_low(times))
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csv")
    parser.add_argument("column")
    parser.add_argument("rows", nargs="?", type=int, default=10_000)
    arguments = parser.parse_args()
    values = read_column(arguments.csv, arguments.column, arguments.rows)
    if not values:
        sys.exit(f"{arguments.csv} has no rows")

    context = tenseal.context(tenseal.SCHEME_TYPE.BFV, DEGREE, plain_modulus(values))
    context.generate_galois_keys()
    # Vectors of one length add up slot by slot, so each sum needs only one round of rotations.
    padded = values + [0] * (-len(values) % SLOTS)

    def encrypt() -> list[Any]:
        starts = range(0, len(padded), SLOTS)
        return [tenseal.bfv_vector(context, padded[at : at + SLOTS]) for at in starts]

    vectors = measure(
        "seal-encrypt", encrypt, lambda found: [x for v in found for x in v.decrypt()] == padded
    )

    def total(terms: list[Any]) -> int:
        return int(sum(terms[1:], terms[0]).sum().decrypt()[0])

    expected = sum(values), sum(value * value for value in values)
    measure(
        "seal-variance",
        lambda: (total(vectors), total([vector * vector for vector in vectors])),
        lambda found: found == expected,
    )


if __name__ == "__main__":
    main()
