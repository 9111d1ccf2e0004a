"""Each paper's chart, and what `pkx bench --paper` finds of its claims."""

import shlex

from .tools import CURRENT_PKX, ROOT, bench, setting

PAPERS = ("cramer-shoup", "hashed-elgamal", "smes", "tori", "homomorphic")


def measure() -> str:
    sections = [setting(binary=CURRENT_PKX)]
    for name in PAPERS:
        chart = ROOT / f"docs/charts/{name}.svg"
        report = bench(f"--paper {name} --force --plot {shlex.quote(str(chart))}", CURRENT_PKX)
        paper = report["paper"]
        if any(result["crowded"] for result in report["results"]):
            paper["findings"].append("Threads had to wait for a core, which lengthens their times.")
        findings = "\n".join(f"- {finding}" for finding in paper["findings"])
        sections.append(f"### {name}\n\n{paper['title']} [Chart](charts/{name}.svg).\n\n{findings}")
    return "\n\n".join(sections)
