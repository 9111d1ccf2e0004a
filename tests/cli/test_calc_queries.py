"""pkx calc run, as its users meet it: queries and their results."""

import shutil
from fractions import Fraction

import pytest
import test_constant_time as valgrind
from calc_support import DECRYPT, ENCRYPT, RUN, SCHEMES, exact
from support import BINARY, ROOT, read, write


@pytest.fixture(autouse=True)
def _staff(pkx):
    pkx("keygen", "-s", "calc", "-o", "owner")
    pkx(*ENCRYPT, "-o", "staff.pkxt", ROOT / "examples/staff.csv")


def test_results_as_json_and_as_text(pkx):
    asked = ["count()", "count(salary)", "mean(age)", "stddev(age)", "correlation(age, 1)"]
    assert pkx.json(*RUN, "--json", "staff.pkxt", *asked)["results"] == [
        {"expression": asked[0], "value": 12, "exact": "12"},
        {"expression": asked[1], "value": 11, "exact": "11"},
        {"expression": asked[2], "value": 40.25, "exact": "161/4"},
        {"expression": asked[3], "value": 11.889245840955038, "exact": None},
        {"expression": asked[4], "value": None, "exact": None},
    ]
    asked = ["sum(salary)", "sum(-0.001)", "mean(salary)", "correlation(age,1)"]
    words = pkx(*RUN, "staff.pkxt", *asked).stdout.decode().split()
    assert words[1::2] == ["589326.6", "-0.012", repr(5893266 / 110), "undefined"]


def test_tables_from_several_contributors_are_queried_as_one(pkx):
    pkx(*ENCRYPT, "-o", "a (1).pkxt", data=b"x,y\n1,10\n2,20\n")
    pkx(*ENCRYPT, "-a", "-o", "b", data=b"Y;z;x\n0,5;1;100000\n;1;4\n")
    tables = ("a (1).pkxt", "b")
    assert exact(pkx, *tables, "count()", "sum(x)", "sum(x*y)") == [4, 100007, 50050]
    pkx.refuses(2, "has no column 'z'", *RUN, *tables, "sum(z)")
    shutil.copy("b", "copy")
    pkx.refuses(2, "the same table", *RUN, "b", "copy", "sum(x)")


def test_new_columns_are_a_table_like_any_other(pkx):
    pkx(*ENCRYPT, "-o", "t.pkxt", data=b"x,y\n1,0.5\n-3,NA\n")
    pkx(*RUN, "-o", "new.pkxt", "t.pkxt", "cube = x^3 - 1", '"=cmd|x" = x * y')
    assert pkx(*DECRYPT, "new.pkxt").stdout == b"cube,'=cmd|x\n0,0.5\n-28,\n"
    assert exact(pkx, "new.pkxt", "sum(cube)", 'count("=cmd|x")') == [-28, 1]
    pkx.refuses(2, "new.pkxt", *RUN, "-o", "new.pkxt", "t.pkxt", "a = x")
    pkx.refuses(2, "input", *RUN, "--force", "-o", "t.pkxt", "t.pkxt", "a = x")


def test_refusals(pkx):
    pkx.refuses(1, "none.pkxt", *RUN, "none.pkxt", "count()")
    pkx.refuses(4, "where a table is needed", *RUN, "owner.pub", "count()")
    pkx.refuses(2, "how many rows match", *RUN, "staff.pkxt", "a = age", "--where", "age > 1")
    pkx.refuses(2, "cannot be grouped", *RUN, "staff.pkxt", "a = age", "--by", "age")
    pkx.refuses(2, "twice", *RUN, "staff.pkxt", "count()", "--by", "age", "--by", "age")
    pkx.refuses(2, "must compare a column", *RUN, "staff.pkxt", "count()", "--where", "age")
    pkx.refuses(2, "just a column", *RUN, "staff.pkxt", "median(2 * age)")
    for asked in (["median(age)"], ["count()", "--by", "age"], ["count()", "--where", "age>1"]):
        pkx.refuses(2, "--categories", *RUN, "staff.pkxt", *asked)
    pkx.refuses(2, "no table", *RUN, "count()")
    pkx.refuses(2, "no expression", *RUN, "staff.pkxt")
    pkx.refuses(2, "could overflow", *RUN, "staff.pkxt", "sum(salary^5)")
    pkx.refuses(2, "in double quotes", *RUN, "staff.pkxt", "sum(hours-per-week)")
    pkx.refuses(2, "both statistics and", *RUN, "staff.pkxt", "sum(age)", "a = age")


def test_lines_and_arithmetic_between_results(pkx):
    pkx(*ENCRYPT, "-o", "t.pkxt", data=b"x,y,w\n1,5,2\n2,NA,1\n3,9,1\nNA,100,4\n6,15,0\n")
    asked = ["slope(y, x)", "intercept(y, x)", "sum(x*w)/sum(w)", "100 * (mean(y/4) - 1)^2"]
    assert exact(pkx, "t.pkxt", *asked) == [2, 3, Fraction(7, 8), 100 * Fraction(113, 16) ** 2]


def test_a_ratio_of_sums_over_different_rows_gets_a_warning(pkx):
    pkx(*ENCRYPT, "-o", "t.pkxt", data=b"x,w\n1,1\nNA,1\n3,2\n")
    assert "different rows" in pkx(*RUN, "-q", "t.pkxt", "sum(x*w)/sum(w)").stderr
    for asked in (["sum(x*w)/sum(w+0*x)"], ["sum(x*w)/sum(w)", "--where", "x is not missing"]):
        done = pkx(*RUN, "t.pkxt", *asked)
        assert (float(done.stdout.split()[1]), done.stderr) == (7 / 3, "")


def test_no_value_is_an_error_since_that_would_reveal_it(pkx):
    pkx(*ENCRYPT, "-o", "t.pkxt", data=b"x,y\n1e-200,1.5e308\n3e-200,1.5e308\n")
    asked = ("t.pkxt", "variance(x)", "sum(-y)")
    assert pkx(*RUN, *asked).stdout.split()[1::2] == [b"1e-400", b"-3e+308"]
    assert exact(pkx, *asked) == [Fraction(1, 10**400), -3 * 10**308]
    assert [each["value"] for each in pkx.json(*RUN, "--json", *asked)["results"]] == [None, None]


def test_a_column_named_by_a_number_is_not_taken_for_a_constant(pkx):
    pkx(*ENCRYPT, "--header-row", 1, "-o", "t.pkxt", data=b"x,2020\n1,1.5\n2,2.5\n")
    asked = ["mean(2020)", 'sum("2020" - 02020)', "count(1)", "sum(2 * x) + 2020"]
    assert exact(pkx, "t.pkxt", *asked) == [2, -4036, 2, 2026]
    for ambiguous in ("mean(2020 - x)", "year = 2020"):
        pkx.refuses(2, "both a number and the name of a column", *RUN, "t.pkxt", ambiguous)
    pkx.refuses(2, "has no column '2021'", *RUN, "t.pkxt", "mean(2021)")


def test_a_protected_key_is_unlocked_once(pkx):
    write("phrase", "correct horse battery staple\n")
    pkx("keygen", "-s", "calc", "-p", "--passphrase-file", "phrase", "-o", "locked")
    pkx("calc", "encrypt", "-r", "locked.pub", "-o", "t.pkxt", data=b"x\n4\n")
    run = ("calc", "run", "-i", "locked.key")
    done = pkx(*run, "--passphrase-fd", 0, "t.pkxt", "sum(x^2)", data=read("phrase"))
    assert done.stdout.split() == [b"sum(x^2)", b"16"]


@valgrind.pytestmark
@pytest.mark.parametrize("scheme", SCHEMES[:2])
def test_cells_and_conversions_are_constant_time(scheme):
    for backend in valgrind.backends():
        program = BINARY.parent / "tests/check_calc"
        done = valgrind.under_valgrind(program, f"calc:{scheme}", backend)
        assert done.returncode == 0, done.stderr.decode()
