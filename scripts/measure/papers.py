"""Each paper's chart, and what `pkx bench --paper` finds of its claims."""

from .tools import ROOT, bench

PAPERS = ("cramer-shoup", "hashed-elgamal", "smes", "tori", "homomorphic")


def measure() -> str:
    sections = []
    for name in PAPERS:
        paper = bench(f"--paper {name} --force --plot {ROOT}/docs/charts/{name}.svg")["paper"]
        findings = "\n".join(f"- {finding}" for finding in paper["findings"])
        sections.append(f"### {name}\n\n{paper['title']} [Chart](charts/{name}.svg).\n\n{findings}")
    return "\n\n".join(sections)
