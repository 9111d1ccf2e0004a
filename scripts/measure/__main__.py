"""Runs the named sections, and puts each one's tables between its markers in the document."""

import os
import re
import sys
import tempfile
from collections.abc import Callable

from . import backups, calc, calc_queries, files, papers, processes, protocols, scaling, schemes
from .tools import ROOT

SECTIONS: dict[str, Callable[[], str]] = {
    "files": files.measure,
    "backups": backups.measure,
    "schemes": schemes.measure,
    "calc": calc.measure,
    "queries": calc_queries.measure,
    "proofs": protocols.measure_proofs,
    "protocols": protocols.measure,
    "processes": processes.measure,
    "scaling": scaling.measure,
    "papers": papers.measure,
}


def main(names: list[str]) -> None:
    if unknown := set(names) - SECTIONS.keys():
        sys.exit(f"unknown section {unknown.pop()}: choose from {', '.join(SECTIONS)}")
    document = ROOT / "docs/performance.md"
    for name in names or SECTIONS:
        # Beside the checkout, since /tmp may be in memory.
        with tempfile.TemporaryDirectory(dir=ROOT / ".cache") as scratch:
            os.chdir(scratch)
            tables = SECTIONS[name]()
            os.chdir(ROOT)
        print(tables, flush=True)
        before, _, after = re.split(
            rf"(?s)(<!-- {name} -->.*<!-- /{name} -->)", document.read_text()
        )
        document.write_text(f"{before}<!-- {name} -->\n{tables}\n<!-- /{name} -->{after}")


main(sys.argv[1:])
