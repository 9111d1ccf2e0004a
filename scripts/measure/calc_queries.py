"""What a query pays for the columns that it does not use, and for groups and conditions."""

import random
from pathlib import Path

from .tools import Ratios, digits, duration, peak_mib, race, sh, table

BLOCK = 10_000
ROWS = 50 * BLOCK
RUN = "pkx calc run -i owner.key"
QUERIES = (
    ("'mean(pay)'", 0),
    ("'mean(pay)' --by sex", 2),
    ("'variance(pay)' --by sex", 2),
    ("'mean(pay)' --by level", 16),
    ("'mean(pay)' --by sex --by level", 18),
    ("'mean(pay)' --where 'level between 3 and 9'", 16),
    ("'median(level)'", 16),
    ("'median(level)' --by sex", 18),
)


def encrypt(name: str, columns: dict[str, range], options: str = "") -> None:
    rng = random.Random(0)
    block = "".join(
        ",".join(str(rng.choice(values)) for values in columns.values()) + "\n"
        for _ in range(BLOCK)
    )
    Path("rows.csv").write_text(",".join(columns) + "\n" + block * (ROWS // BLOCK))
    sh(f"pkx calc encrypt -q -r owner.pub {options} -o {name}.pkxt rows.csv")


def measure() -> str:
    sh("pkx keygen -q -s calc -o owner")
    pay = {"pay": range(20_000, 90_000)}
    encrypt("alone", pay)
    encrypt("wide", pay | {f"other{n}": range(1000) for n in range(14)})
    encrypt("groups", pay | {"sex": range(2), "level": range(16)}, "--categories sex,level")

    ratios = Ratios()
    for statistic in ("mean", "variance"):
        wide, alone = race(*(f"{RUN} {name}.pkxt '{statistic}(pay)'" for name in ("wide", "alone")))
        job = f"`{statistic}` of one column of 15, {ROWS:,} rows"
        ratios.within(job, wide, "that column alone", alone)

    rows = []
    for query, lanes in QUERIES:
        command = f"{RUN} groups.pkxt {query}"
        (time,) = race(command, runs=2)
        rows.append([f"`{query}`", str(lanes), duration(time), f"{digits(peak_mib(command))} MiB"])
    heading = [f"Query on {ROWS:,} rows", "Category lanes read", "Time", "Memory"]
    return f"{ratios}\n\n{table(heading, rows)}"
