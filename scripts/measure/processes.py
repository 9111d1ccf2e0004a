"""Each scheme of 128 bits through the real binary, on 1 KiB, and its stanza's share of that."""

import json

from .tools import duration, medians, race, setting, sh, table

RUNS = 30
# No torus has exactly that strength.
NEAREST_TORUS = "elgamal:t30-q128"


def measure() -> str:
    sh("head -c 1K /dev/urandom > m")
    schemes = [
        each
        for each in json.loads(sh("pkx schemes --json"))["schemes"]
        if "encrypt" in each["uses"]
        and each["tier"] != "weak"
        and (each["security_bits"] == 128 or each["name"] == NEAREST_TORUS)
    ]
    commands = []
    for n, scheme in enumerate(schemes):
        sh(f"pkx keygen -q -s {scheme['name']} -o k{n}; pkx encrypt -q -r k{n}.pub -o c{n} m")
        commands += [f"pkx encrypt -q -r k{n}.pub m", f"pkx decrypt -q -i k{n}.key c{n}"]
    times = iter(race(*commands, runs=RUNS))
    stanzas = medians(f"{' '.join(each['name'] for each in schemes)} --op '*wrap'")
    rows = []
    for scheme in schemes:
        row = [f"`{scheme['name']}`", str(scheme["security_bits"])]
        for op in ("wrap", "unwrap"):
            row += [duration(next(times)), duration(stanzas[scheme["name"], op])]
        rows.append(row)
    heading = ["Scheme", "Bits", "Encrypt", "Its stanza", "Decrypt", "Its stanza"]
    return f"{setting()}\n\n{table(heading, rows)}"
