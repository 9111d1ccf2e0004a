"""pkx bench. These check what is reported, never how fast anything is."""

import csv
import json
import os
from xml.etree import ElementTree

import pytest
from support import ROOT, read, write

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
    assert subjects(report, "scheme", "op", "backend_setting", "threads_setting") == [
        (scheme, op, "portable", 1)
        for scheme in ("cs:ristretto255", "smes:7", "smes:8")
        for op in ("encap", "decap")
    ]
    for result in report["results"]:
        assert 0 < result["min_ns"] <= result["median_ns"]
        assert result["samples"] >= result["rounds"] >= 1
        if result["rounds"] > 1:
            assert result["low_ns"] <= result["median_ns"] <= result["high_ns"]


def test_backend_and_threads_say_what_ran(pkx):
    names = ["xwing", "smes:7", "cs:ffdhe2048", "openssl-x25519", "gmp-powm:512"]
    flags = ["--op", "decap", "--op", "exp", "--backend", "portable", "--threads", 4]
    report = pkx.json(*JSON, *names, *flags)
    ran = ["libsodium", "portable", "gmp", "openssl", "gmp"]
    assert subjects(report, "scheme", "backend") == list(zip(names, ran, strict=True))
    threads = dict(subjects(report, "scheme", "threads"))
    assert 1 <= threads.pop("cs:ffdhe2048") <= 4
    assert set(threads.values()) == {1}


def test_a_whole_stanza_is_timed_at_its_size_in_a_file(pkx):
    report = pkx.json(*JSON, "xwing", "smes:7", "--op", "encap", "--op", "*wrap")
    sizes = {(s, op): size for s, op, size in subjects(report, "scheme", "op", "ciphertext_bytes")}
    for scheme, encapsulations in (("xwing", 1), ("smes:7", 2)):
        assert sizes[scheme, "wrap"] == sizes[scheme, "unwrap"]
        assert sizes[scheme, "wrap"] // sizes[scheme, "encap"] == encapsulations


def test_peers_are_of_like_strength_and_side_by_side(pkx):
    names = ["xwing", "smes:7", "elgamal:t30-q32", "elgamal:t30-q128", "cs"]
    run = [*BRIEF, *names, "--op", "decap", "--baselines"]
    report = pkx.json(*run, "--format", "json")
    bits = dict(subjects(report, "scheme", "security_bits"))
    peers = {scheme: peer for scheme, peer in subjects(report, "scheme", "baseline") if peer}
    assert peers.keys() == {"xwing", "smes:7", "elgamal:t30-q128", "cs:ristretto255"}
    assert all(abs(bits[scheme] - bits[peer]) <= 12 for scheme, peer in peers.items())
    order = [line.split()[0] for line in pkx(*run).stdout.decode().splitlines()[3:] if line]
    for scheme in ("smes:7", "elgamal:t30-q128"):
        assert order[order.index(scheme) + 1] == peers[scheme]


def test_only_the_encryption_of_the_default_key_is_post_quantum(pkx):
    report = pkx.json(*JSON, "xwing", "--op", "wrap", "--op", "sign")
    assert subjects(report, "op", "post_quantum") == [("wrap", True), ("sign", False)]


def test_baselines_give_ratios(pkx):
    # With one round, the median of the ratios is the ratio of the medians.
    run = ["bench", "--seconds", "1e-9", "--format", "json", "--baselines"]
    report = pkx.json(*run, "hashed-elgamal:2048x8", "ed25519", "--op", "[dv]e*")
    times = dict(subjects(report, "scheme", "median_ns"))
    assert subjects(report, "baseline")[:2] == [("openssl-rsa:2048",), ("openssl-ed25519",)]
    for result in report["results"][:2]:
        expected = times[result["baseline"]] / result["median_ns"]
        assert result["speedup"] == pytest.approx(expected, rel=1e-3)


def test_every_kind_of_baseline_checks_out(pkx):
    names = ["openssl-x25519", "openssl-ffdh:2048", "openssl-rsa:1024", "gmp-powm:512"]
    assert len(pkx.json(*JSON, *names)["results"]) == 16
    newer = pkx.json(*JSON, "openssl-[ehm]*", "--op", "[!k]*")  # ML-KEM is from OpenSSL 3.5
    assert len(newer["results"]) in (2, 14)


def test_sweeps_csv_and_chart(pkx):
    sweep = ["--size", 1, "--size", "300k", "--sweep", "threads", "--threads", 3]
    done = pkx(
        *BRIEF, "cobblestone-256", "--op", "decrypt", *sweep, "--format", "csv", "--plot", "p"
    )
    rows = csv.DictReader(done.stdout.decode().splitlines())
    assert [(row["message_bytes"], row["threads_setting"]) for row in rows] == [
        (size, threads) for size in ("1", "307200") for threads in "123"
    ]
    labels = [text.text for text in ElementTree.parse("p").iter(SVG + "text")]
    assert "message bytes (log scale)" in labels

    report = pkx.json(*JSON, "smes:7", "--op", "encap", "--sweep", "backends")
    backends = [backend for (backend,) in subjects(report, "backend")]
    assert (backends[0], backends[-1]) == ("portable", report["machine"]["backend"])


def test_a_chart_names_its_baselines_and_strengths(pkx):
    pkx(*BRIEF, "cs", "--op", "decap", "--baselines", "--threads", 1, "--plot", "chart.SVG")
    labels = [text.text for text in ElementTree.parse("chart.SVG").iter(SVG + "text")]
    assert not labels[labels.index("cs:ristretto255 (128 bits)") + 1].endswith("baseline")
    assert labels[labels.index("openssl-x25519 (128 bits)") + 1].endswith(", baseline")


def test_svg_is_not_written_under_another_format_s_name(pkx):
    for name in ("x.png", "x.svg.PDF"):
        pkx.refuses(2, "only SVG", "bench", "--seconds", 3600, "--plot", name, "-o", "out")
    assert not os.listdir()
    pkx(*BRIEF, "ed25519", "--op", "sign", "--plot", "tmp.Ab3dEf9hIj")
    assert ElementTree.parse("tmp.Ab3dEf9hIj").getroot().tag == SVG + "svg"


def test_sizes_take_units(pkx):
    report = pkx.json(*JSON, "cobb*", "--op", "encrypt", "--size", "1M", "--size", "2KiB")
    assert subjects(report, "message_bytes") == [(1 << 20,), (2048,)]
    for size in ("0", "0K", "M", "2G", "1.5M", "1MB", "17179869185G"):
        pkx.refuses(2, "--size cannot be", "bench", "--size", size)


@pytest.mark.parametrize(
    "arguments",
    [
        ["nothing*"],
        ["smes:6"],
        ["cs", "--op", "sign"],
        ["--paper", "x"],
        ["--seconds", "nan"],
        ["--quick"],
    ],
)
def test_unknown_names_are_errors(pkx, arguments):
    assert pkx("bench", *arguments, code=2).stdout == b""


def test_a_report_of_1_0_0_is_compared_and_has_no_field_that_is_gone(pkx):
    old = ROOT / "tests/data/bench-1.0.0.json"
    run = [*BRIEF, "ed25519", "--op", "sign", "--baselines", "--backend", "portable"]
    done = pkx(*run, "--threads", 2, "--compare", old, "--format", "csv")
    for scheme in ("ed25519", "openssl-ed25519"):
        assert f"\n{scheme} sign (--backend portable --threads 2)" in done.stderr
    fields = list(json.loads(read(old))["results"][0])
    assert done.stdout.decode().split(",")[: len(fields)] == fields


def test_a_regression_can_fail_the_run(pkx):
    # On a busy machine, one of the results may be too noisy to count.
    run = ["bench", "*ed25519", "gmp-powm:512", "--seconds", "0.02", "--threads", 1]
    report = pkx.json(*run, "--format", "json")
    for result in report["results"]:
        result.update(median_ns=1, min_ns=1, mad_ns=0, samples=9)
    write("old.json", json.dumps(report))
    assert b"a regression" in pkx(*run, "--compare", "old.json").stdout
    pkx.refuses(1, "slower than before", *run, "--compare", "old.json", "--fail-on-regression")


def test_compare_needs_a_matching_report(pkx):
    pkx(*JSON, "ed25519", "-o", "old.json")
    pkx.refuses(2, "no result in common", *BRIEF, "cs", "--compare", "old.json")
    pkx.refuses(4, "not a benchmark report", *BRIEF, "cs", "--compare", write("bad", "[1]"))


@pytest.mark.parametrize("paper", ["cramer-shoup", "smes", "tori", "homomorphic", "hashed-elgamal"])
def test_papers_print_their_figures_beside_ours(pkx, paper):
    briefest = ["bench", "--seconds", "1e-9", "--quick"]
    report = pkx.json(*briefest, "--format", "json", "--paper", paper, "--plot", "p")
    rows = report["paper"]["rows"]
    assert any(row["ours"] for row in rows)
    assert any(row["published"] for row in rows)
    assert report["paper"]["findings"]
    # So short a time allows one round, which can settle nothing.
    assert {each["verdict"] for each in report["paper"]["verdicts"]} == {"inconclusive"}
    titles = {text.text for text in ElementTree.fromstring(read("p")).iter(SVG + "text")}
    assert {row["figure"] for row in rows} <= titles


def test_a_paper_keeps_to_the_back_end_and_names_its_own_threads(pkx):
    run = ["bench", "--seconds", "1e-9", "--quick", "--paper", "smes", "--threads", 2]
    report = pkx.json(*run, "--backend", "portable", "--format", "json", "--plot", "p")
    assert set(subjects(report, "backend_setting", "threads_setting")) == {("portable", 1)}
    assert not any("avx" in backend for (backend,) in subjects(report, "backend"))
    assert not any(result["crowded"] for result in report["results"])
    words = " ".join(text.text for text in ElementTree.parse("p").iter(SVG + "text"))
    assert "portable and 1 thread allowed" in words
