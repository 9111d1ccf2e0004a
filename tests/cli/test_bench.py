"""pkx bench. These check what is reported, never how fast anything is."""

import csv
import json
from xml.etree import ElementTree

import pytest
from support import read, write

BRIEF = ["bench", "--seconds", "0.002"]
JSON = [*BRIEF, "--format", "json"]
SVG = "{http://www.w3.org/2000/svg}"


def subjects(report, *fields):
    return [tuple(result[field] for field in fields) for result in report["results"]]


def test_json_holds_the_machine_and_the_chosen_results(pkx):
    report = pkx.json(
        *JSON, "cs", "smes:[78]", "--op", "*cap", "--threads", 1, "--backend", "portable"
    )
    assert report["version"] == 1
    assert {"openssl", "gmp", "libsodium"} <= report["machine"]["libraries"].keys()
    assert subjects(report, "scheme", "op", "backend", "threads") == [
        (scheme, op, "portable", 1)
        for scheme in ("cs:ristretto255", "smes:7", "smes:8")
        for op in ("encap", "decap")
    ]
    for result in report["results"]:
        assert 0 < result["min_ns"] <= result["median_ns"]
        assert result["samples"] >= 1


def test_baselines_give_ratios(pkx):
    report = pkx.json(*JSON, "hashed-elgamal:2048x8", "ed25519", "--op", "[dv]e*", "--baselines")
    times = dict(subjects(report, "scheme", "median_ns"))
    assert subjects(report, "baseline")[:2] == [("openssl-rsa:2048",), ("openssl-ed25519",)]
    for result in report["results"][:2]:
        expected = times[result["baseline"]] / result["median_ns"]
        assert result["speedup"] == pytest.approx(expected, rel=1e-3)


def test_every_kind_of_baseline_checks_out(pkx):
    names = ["openssl-x25519", "openssl-ffdh:2048", "openssl-rsa:1024", "gmp-powm:512"]
    assert len(pkx.json(*JSON, *names)["results"]) == 10


def test_sweeps_csv_and_chart(pkx):
    sweep = ["--size", 1, "--size", 300000, "--sweep", "threads", "--threads", 3]
    done = pkx(
        *BRIEF, "cobblestone-256", "--op", "decrypt", *sweep, "--format", "csv", "--plot", "p"
    )
    rows = csv.DictReader(done.stdout.decode().splitlines())
    assert [(row["message_bytes"], row["threads"]) for row in rows] == [
        (size, threads) for size in ("1", "300000") for threads in "123"
    ]
    labels = [text.text for text in ElementTree.parse("p").iter(SVG + "text")]
    assert "message bytes (log scale)" in labels

    report = pkx.json(*JSON, "smes:7", "--op", "encap", "--sweep", "backends")
    backends = [backend for (backend,) in subjects(report, "backend")]
    assert (backends[0], backends[-1]) == ("portable", report["machine"]["backend"])


@pytest.mark.parametrize(
    "arguments",
    [["nothing*"], ["smes:6"], ["cs", "--op", "sign"], ["--paper", "x"], ["--seconds", "nan"]],
)
def test_unknown_names_are_errors(pkx, arguments):
    assert pkx("bench", *arguments, code=2).stdout == b""


@pytest.mark.parametrize(
    ("median", "spread", "verdict"),
    [(1, 0, "regression"), (1e12, 0, "faster"), (1, 1e12, "within the noise")],
)
def test_compare(pkx, median, spread, verdict):
    run = ["bench", "ed25519", "--op", "sign", "--seconds", "0.3"]
    report = pkx.json(*run, "--format", "json")
    report["results"][0].update(median_ns=median, min_ns=median, mad_ns=spread)
    write("old.json", json.dumps(report))
    code = 1 if verdict == "regression" else 0
    done = pkx(*run, "--compare", "old.json", "--fail-on-regression", code=code)
    assert verdict in done.stdout.decode()


def test_compare_needs_a_matching_report(pkx):
    pkx(*JSON, "ed25519", "-o", "old.json")
    pkx.refuses(2, "no result in common", *BRIEF, "cs", "--compare", "old.json")
    pkx.refuses(4, "not a benchmark report", *BRIEF, "cs", "--compare", write("bad", "[1]"))


@pytest.mark.parametrize("paper", ["cramer-shoup", "smes", "tori", "homomorphic", "hashed-elgamal"])
def test_papers_print_their_figures_beside_ours(pkx, paper):
    report = pkx.json(
        "bench", "--seconds", "0.001", "--format", "json", "--paper", paper, "--plot", "p"
    )
    rows = report["paper"]["rows"]
    assert any(row["ours"] for row in rows)
    assert any(row["published"] for row in rows)
    assert report["paper"]["findings"]
    titles = {text.text for text in ElementTree.fromstring(read("p")).iter(SVG + "text")}
    assert {row["figure"] for row in rows} <= titles
