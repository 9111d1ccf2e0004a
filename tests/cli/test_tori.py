"""pkx params, and the tori through the real binary."""

import pytest
from support import read, write

TABLE_2_ROW_1 = "2229155309-931607823866669709267930039057677132828697751771"


def torus_order(q):
    return q**8 + q**7 - q**5 - q**4 - q**3 + q + 1


def is_probable_prime(n):
    return all(pow(base, n - 1, n) == 1 for base in (2, 3, 5, 7))


@pytest.mark.parametrize(
    ("options", "l_bits", "tier"),
    [
        (["--q-bits", 32], range(160, 171), "weak"),
        (["--q-bits", 48, "--l-bits", 300], range(300, 319), "weak"),
        (["--q-bits", 94], range(745, 753), "weak"),
        (["--q-bits", 96], range(761, 769), "experimental"),
        (["--q-bits", 160], range(1273, 1281), "experimental"),
    ],
)
def test_params_finds_a_valid_set(pkx, options, l_bits, tier):
    found = pkx.json("params", "--json", *options)
    q, order = int(found["q"]), int(found["l"])
    assert q.bit_length() == found["q_bits"] == options[1]
    assert order.bit_length() == found["l_bits"]
    assert found["l_bits"] in l_bits
    assert (q % 9, q % 11) == (2, 7)
    assert is_probable_prime(q)
    assert is_probable_prime(order)
    assert torus_order(q) % order == 0
    assert found["tier"] == tier
    assert pkx.json("schemes", "--json", found["name"])["schemes"][0]["tier"] == tier


@pytest.mark.parametrize("q_bits", [32, 256])
def test_a_new_set_encrypts_and_signs(pkx, q_bits):
    done = pkx("params", "--q-bits", q_bits)
    (name,) = done.stdout.decode().splitlines()
    assert ("weak" in done.stderr) == (q_bits == 32)
    weak = ["--allow-weak"] if q_bits == 32 else []
    if weak:
        pkx.refuses(2, "--allow-weak", "keygen", "-s", name, "-o", "own")
    pkx("keygen", "-s", name, "-o", "own", *weak)
    assert pkx.json("inspect", "--json", "own.pub")["scheme"] == name

    write("message", "on a torus")
    line = pkx("pubkey", "--line", "own.key").stdout.decode().strip()
    pkx("encrypt", "-r", line, "-o", "sealed", "message", *weak)
    assert pkx("decrypt", "-i", "own.key", "sealed").stdout == read("message")
    pkx("sign", "-i", "own.key", "-o", "sig", "message", *weak)
    pkx("verify", "-r", "own.pub", "--signature", "sig", "message")
    pkx("verify", "-r", "own.pub", "--signature", "sig", data=b"off a torus", code=4)


def test_params_refuses_sizes_out_of_reach(pkx):
    pkx.refuses(2, "--q-bits", "params")
    pkx.refuses(2, "256", "params", "--q-bits", 257)
    pkx.refuses(2, "20", "params", "--q-bits", "many")
    pkx.refuses(2, "choose from 100 to 216", "params", "--q-bits", 32, "--l-bits", 250)
    pkx.refuses(2, "choose from 640 to 888", "params", "--q-bits", 128, "--l-bits", 256)


def test_a_spelled_name_is_validated_and_made_canonical(pkx):
    listed = pkx.json("schemes", "--json", f"elgamal:t30-{TABLE_2_ROW_1}")
    assert listed["schemes"][0]["name"] == "elgamal:t30-q32"
    pkx.refuses(2, "l must divide", "keygen", "-s", f"elgamal:t30-{TABLE_2_ROW_1}3", "-o", "bad")


def test_only_tori_have_the_torus_benchmarks(pkx):
    ops = {"exp", "compress", "decompress"}
    for scheme, expected in [("t30-q32", ops), ("t6-q176", ops), ("ristretto255", set())]:
        report = pkx.json("bench", f"elgamal:{scheme}", "--seconds", "0.001", "--format", "json")
        timed = {row["op"] for row in report["results"] if row["scheme"].startswith("elgamal")}
        assert timed & ops == expected


def test_the_papers_tables_are_rerun(pkx):
    text = pkx("bench", "--paper", "tori", "--seconds", "0.001").stdout.decode()
    for expected in ("Table 4", "T30 q-ary", "3110", "T6 decompress", "sizes on the wire hold"):
        assert expected in text
