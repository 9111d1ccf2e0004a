"""Each scheme through the real binary, on 1 KiB, beside its floor."""

import json

from .tools import digits, duration, medians, race, sh, table


def measure() -> str:
    sh("head -c 1K /dev/urandom > m; pkx keygen -q -s elgamal -o base")
    sh("pkx encrypt -r base.pub m > b")
    rows = []
    for scheme in json.loads(sh("pkx schemes --json"))["schemes"]:
        if "encrypt" not in scheme["uses"]:
            continue
        name = scheme["name"]
        sh(f"rm -f k.*; pkx keygen -q -s {name} -o k --allow-weak")
        sh("pkx encrypt -r k.pub --allow-weak -o k.pkx m")
        encrypt, decrypt, start = race(
            "pkx encrypt -r k.pub --allow-weak m",
            "pkx decrypt -i k.key k.pkx",
            "pkx decrypt -i base.key b",
            runs=30,
        )
        kem = medians(f"{name} --op '*cap' --threads 1")
        row = [f"`{name}`"]
        for time, op in ((encrypt, "encap"), (decrypt, "decap")):
            floor = start + scheme["encapsulations_per_recipient"] * kem[name, op]
            row += [duration(time), f"{digits(time / floor)}x"]
        rows.append(row)
    return table(["Scheme", "Encrypt", "Over its floor", "Decrypt", "Over its floor"], rows)
