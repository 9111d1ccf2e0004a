"""Runs the named sections, and puts each one's tables between its markers in the document."""

import os
import re
import sys
import tempfile
from collections.abc import Callable
from importlib.metadata import version

from . import (
    backups,
    calc,
    calc_queries,
    files,
    memory,
    papers,
    processes,
    protocols,
    scaling,
    schemes,
)
from .tools import AGE, ROOT, read_afresh, setting

SECTIONS: dict[str, Callable[[], str]] = {
    "memory": memory.measure,
    "files": files.measure,
    "backups": backups.measure,
    "schemes": lambda: schemes.measure(schemes.best_backend()),
    "schemes-avx2": lambda: schemes.measure("avx2"),
    "calc": lambda: f"{setting('DuckDB ' + version('duckdb'))}\n\n{calc.measure()}",
    "queries": lambda: f"{setting()}\n\n{calc_queries.measure()}",
    "proofs": protocols.measure_proofs,
    "protocols": protocols.measure,
    "processes": processes.measure,
    "scaling": scaling.measure,
    "papers": papers.measure,
}
# In these, each back end has a table to itself.
BY_BACKEND = {"memory": memory.cipher_backend, "schemes": schemes.best_backend}


def main(names: list[str]) -> None:
    if unknown := set(names) - SECTIONS.keys():
        sys.exit(f"unknown section {unknown.pop()}: choose from {', '.join(SECTIONS)}")
    read_afresh(ROOT / "build/pkx", AGE / "age")
    document = ROOT / "docs/performance.md"
    for name in names or [name for name in SECTIONS if name != "schemes-avx2"]:
        marker = f"{name}-{BY_BACKEND[name]()}" if name in BY_BACKEND else name
        pattern = rf"(?s)(<!-- {marker} -->.*<!-- /{marker} -->)"
        if not re.search(pattern, document.read_text()):
            sys.exit(f"{document} needs the lines <!-- {marker} --> and <!-- /{marker} -->")
        # Beside the checkout, since /tmp may be in memory.
        with tempfile.TemporaryDirectory(dir=ROOT / ".cache") as scratch:
            os.chdir(scratch)
            tables = SECTIONS[name]()
            os.chdir(ROOT)
        print(tables, flush=True)
        before, _, after = re.split(pattern, document.read_text())
        document.write_text(f"{before}<!-- {marker} -->\n{tables}\n<!-- /{marker} -->{after}")


main(sys.argv[1:])
