"""Times DuckDB's conversion of a CSV file to Parquet.

Usage: parquet.py CSV THREADS

Prints "parquet" and the time in nanoseconds. It leaves out starting Python and DuckDB, and DuckDB
does not wait for its output to reach the disk, so it flatters DuckDB.
"""

import sys
import time

import duckdb  # type: ignore[import-untyped, import-not-found, unused-ignore]

database = duckdb.connect(config={"threads": int(sys.argv[2])})
start = time.perf_counter_ns()
database.read_csv(sys.argv[1]).write_parquet("table.parquet")
print("parquet", time.perf_counter_ns() - start)
