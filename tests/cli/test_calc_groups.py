"""pkx calc run with --by and --where, and on columns of doubles."""

import math
import random
import statistics
from fractions import Fraction

import pytest
from calc_support import DECRYPT, ENCRYPT, RUN, exact

NORTH = b"""team,age,pay,hired,full-time,bonus
Sales,30,10,2019-03-01,True,5%
Design,9,20,2021-07-15,False,10%
Sales,41,,2020-01-01,True,5%
,30,40,2019-03-01,True,10%
"""
SOUTH = b"""pay,age,team
1.5,30.0,Sales
2.5,100.5,R&D's lab
3.5,,Sales
"""


@pytest.fixture(autouse=True)
def _tables(pkx):
    pkx("keygen", "-s", "calc", "-o", "owner")
    pkx(*ENCRYPT, "--categories", "team,age,hired,full-time,bonus", "-o", "n.pkxt", data=NORTH)
    pkx(*ENCRYPT, "--categories", "team,age", "-o", "s.pkxt", data=SOUTH)


def grouped(pkx, *arguments):
    results = pkx.json(*RUN, "--json", *arguments)["results"]
    return [(*each["group"].values(), each["value"]) for each in results]


def test_tables_with_different_values_are_grouped_as_one(pkx):
    assert grouped(pkx, "n.pkxt", "s.pkxt", "mean(pay)", "--by", "team") == [
        ("Design", 20),
        ("R&D's lab", 2.5),
        ("Sales", 5),
        (None, 40),
    ]
    by_age = [("9", 1), ("30", 3), ("41", 1), ("100.5", 1), (None, 1)]
    assert grouped(pkx, "n.pkxt", "s.pkxt", "count()", "--by", "age") == by_age
    asked = ["min(age)", "median(age)", "quantile(age, 0.9)", "max(age)", "count(team)"]
    assert exact(pkx, "n.pkxt", "s.pkxt", *asked) == [9, 30, 70.75, 100.5, 6]


def test_groups_as_json_and_as_text(pkx):
    asked = ("n.pkxt", "count()", "mean(pay)", "--by", "team", "--by", "age", "--where", "age>9")
    assert pkx.json(*RUN, "--json", *asked)["results"][3] == {
        "expression": "mean(pay)",
        "value": None,
        "exact": None,
        "group": {"team": "Sales", "age": "41"},
    }
    assert pkx(*RUN, *asked).stdout.decode().splitlines() == [
        "team       age  count()  mean(pay)",
        "Sales      30   1        10",
        "Sales      41   1        undefined",
        "(missing)  30   1        40",
    ]
    assert grouped(pkx, *asked, "--where", "age > 99") == []


def test_conditions_as_analysts_write_them(pkx):
    counts = {
        "team = Sales": 2,
        "team != 'Sales'": 1,
        "team is missing or pay is missing": 2,
        '"team" in ["Sales", "Design"] & age <= 30': 2,
        "hired >= 2020-01-01": 2,
        "full-time == True and not (age between 31 and 50)": 2,
        "bonus = 5%": 2,
        "bonus > 0.07": 2,
        "bonus > 7%": 2,
        "age in (9,100,41)": 2,
        "age = 3e1": 2,
    }
    asked = [f"sum({condition})" for condition in counts]
    assert exact(pkx, "n.pkxt", *asked) == list(counts.values())
    assert exact(pkx, "n.pkxt", "s.pkxt", "sum(pay)", "--where", "team = 'R&D''s lab'") == [2.5]
    table = pkx(*RUN, "s.pkxt", "old = age > 50").stdout
    assert pkx(*DECRYPT, data=table).stdout.split()[:3] == [b"old", b"0", b"1"]


def test_a_likely_slip_is_named(pkx):
    done = pkx(*RUN, "-q", "n.pkxt", "count()", "--where", "team = sales")
    assert done.stdout.split() == [b"count()", b"0"]
    assert "no row has 'sales' in 'team'" in done.stderr
    assert "did you mean 'Sales'" in done.stderr
    assert "no row has 7" in pkx(*RUN, "n.pkxt", "sum(age = 7)").stderr
    assert "write 7%" in pkx(*RUN, "n.pkxt", "sum(bonus > 7)").stderr
    for words, *asked in (
        ("part of a number", "sum(age in (1,000))"),
        ("part of a number", "sum(age in (1,500, 2,500))"),
        ("is a percentage", "count()", "--where", "age > 10%"),
        ("is not one", "count()", "--where", "age = old"),
        ("two columns cannot be compared", "count()", "--where", "team = hired"),
        ("on the left", "count()", "--where", "30 < age"),
        ("nothing is between", "count()", "--where", "team between low and high"),
        ("holds text", "median(team)"),
        ("on its own", "count()", "--by", "team,age"),
        ("--categories", "count()", "--where", "pay > 1"),
    ):
        pkx.refuses(2, words, *RUN, "n.pkxt", *asked)
    pkx(*ENCRYPT, "--categories", "team", "-o", "w.pkxt", data=b"team\n1\n2\n")
    pkx.refuses(2, "and numbers in", *RUN, "n.pkxt", "w.pkxt", "count()", "--by", "team")


@pytest.mark.parametrize(
    ("cells", "value", "later"),
    [
        ("2020-01-31T09:00 2020-02-01T10:00 2020-10-01", "2020-02-01", 2),
        ("2019-Q4 2020-Q1 2020-Q3", "2020-Q2", 1),
        ("W09 W10 W11", "W10", 2),
        ("ash beech cedar", "b", 2),
        ("1/5/2020 10/5/2020 12/5/2019", "2/1/2020", None),
        ("05.01.2020 01.10.2020 20.02.2019", "01.06.2020", None),
        ("2020-01-05 2020-10-01", "2020-6-1", None),
        ("2020-01-05 2020-10-01", "2020", None),
        ("2020-01-05T12:30pm 2020-01-05T02:30pm", "2020-01-05T01:00pm", None),
        ("12pm 03pm", "01pm", None),
        ("Jan Feb Mar Apr", "Feb", None),
        ("monday friday", "Tue", None),
        ("Ann May Zoe", "M", 2),
        ("5kg 900g 12kg", "9", None),
    ],
)
def test_text_is_ordered_only_where_its_letters_order_it_rightly(pkx, cells, value, later):
    text = "d,n\n" + "".join(f"{cell},1\n" for cell in cells.split())
    pkx(*ENCRYPT, "--categories", "d", "-o", "t.pkxt", data=text.encode())
    asked = ("t.pkxt", "count()", "--where", f"d >= {value}")
    if later is None:
        pkx.refuses(2, "may not be in the order", *RUN, *asked)
    else:
        assert exact(pkx, *asked) == [later]


def test_a_value_cannot_drive_a_terminal_or_a_spreadsheet(pkx):
    values = ["\x1b[2J", "(missing)", "=cmd|'x'", "a\nb"]
    text = "v,n\n" + "".join(f'"{value}",1\n' for value in values)
    pkx(*ENCRYPT, "--categories", "v", "-o", "t.pkxt", data=text.encode())
    assert grouped(pkx, "t.pkxt", "count()", "--by", "v") == [(value, 1) for value in values]
    lines = pkx(*RUN, "t.pkxt", "count()", "--by", "v").stdout.decode().splitlines()
    shown = [line.split()[0] for line in lines]
    assert shown == ["v", "\\x1b[2J", "'(missing)'", "'=cmd|''x'''", "a\\x0ab"]


def test_values_that_are_not_utf8_stay_apart_in_json(pkx):
    pkx(*ENCRYPT, "--categories", "v", "-o", "t.pkxt", data=b"v,n\nM\xfcller,1\nM\xf6ller,2\n")
    assert grouped(pkx, "t.pkxt", "sum(n)", "--by", "v") == [(r"M\xf6ller", 2), (r"M\xfcller", 1)]


def test_statistics_of_doubles_are_exact_at_any_scale(pkx):
    rng = random.Random(1)
    rows = [
        (n % 2, 1e9 + rng.random(), rng.gauss(0, 1) * 10.0 ** rng.randint(-40, 12), rng.random())
        for n in range(50)
    ]
    text = "g,x,y,w\n" + "".join(",".join(map(repr, row)) + "\n" for row in rows)
    pkx(*ENCRYPT, "--categories", "g", "-o", "t.pkxt", data=text.encode())
    _, x, y, w = ([Fraction(repr(cell)) for cell in column] for column in zip(*rows, strict=True))

    asked = ["variance(x)", "variance(x - y)", "sum(w * x^2) / sum(w)"]
    assert exact(pkx, "t.pkxt", *asked) == [
        statistics.pvariance(x),
        statistics.pvariance([a - b for a, b in zip(x, y, strict=True)]),
        sum(a * b * b for a, b in zip(w, x, strict=True)) / sum(w),
    ]
    for group, value in grouped(pkx, "t.pkxt", "sample_stddev(y)", "--by", "g"):
        assert math.isclose(value, statistics.stdev(y[int(group) :: 2]), rel_tol=1e-15)
    pkx(*RUN, "-o", "new.pkxt", "t.pkxt", "p = x * y / 8")
    assert exact(pkx, "new.pkxt", "sum(8 * p)") == [sum(a * b for a, b in zip(x, y, strict=True))]
