"""What the tests of pkx calc share."""

from fractions import Fraction

from support import ROOT

FROZEN = ROOT / "tests/data/format-1/calc"
SCHEMES = ["ristretto255", "same-r-1024", "same-r-2048"]
RUN = ("calc", "run", "-i", "owner.key")
DECRYPT = ("calc", "decrypt", "-i", "owner.key")
ENCRYPT = ("calc", "encrypt", "-r", "owner.pub")


def exact(pkx, *arguments):
    return [Fraction(each["exact"]) for each in pkx.json(*RUN, "--json", *arguments)["results"]]
