"""JSON objects as other tools rewrite them, and as nobody should."""

import json

import pytest
from support import noise
from test_limits import DECRYPT, capped

pytestmark = pytest.mark.usefixtures("keys")
HUGE = 60_000_000
PLAIN = noise(3000)


@pytest.fixture
def sealed(pkx, keys):
    return pkx("encrypt", "-r", "alice.pub", "--format", "json", data=PLAIN).stdout.decode()


@pytest.mark.parametrize(
    ("start", "filler", "end", "words"),
    [
        ("{", "\n", "x}", f"offset {HUGE + 2}"),
        ('{"a":', " ", "x}", f"offset {HUGE + 6}"),
        ('{"a":[1,', "\t", "]}", f"offset {HUGE + 9}"),
        ('{"a":"', "\n", '"}', "offset 7"),
        ('{"a":', "7", "}", "1,024 digits"),
        ('{"payload":"', "A", "", "cut short"),
        ('{"payload":"', "A", '"x', f"offset {HUGE + 14}"),
    ],
)
def test_a_long_run_of_one_character_is_cheap_to_refuse(pkx, start, filler, end, words):
    with open("long.json", "w") as file:
        file.writelines((start, filler * HUGE, end))
    pkx.refuses(4, words, *DECRYPT, "long.json", **capped(160, 3))


def test_any_spelling_of_the_same_json_opens(pkx, sealed):
    fields = json.loads(sealed)
    decoy = '"payload": "AAAA"'
    for text in (
        json.dumps(fields, sort_keys=True, separators=(",", ":")),
        json.dumps(fields, indent="\t", separators=(" \r\n, ", " \n : \n ")),
        sealed.replace("/", "\\/"),
        sealed.replace('"payload"', '"p\\u0061yload"'),
        "{" + decoy + "," + sealed[1:],
        "{" + decoy + "," + sealed[1:].replace("/", "\\/"),
        sealed.rstrip()[:-1] + ', "note": {' + decoy + "}}",
        json.dumps({"note": decoy, "path": "a  b\\", "quote": '\\"  1'} | fields),
    ):
        assert pkx(*DECRYPT, data=text.encode()).stdout == PLAIN


def test_the_payload_is_the_last_member_of_that_name(pkx, sealed):
    for last in ("7", '["AAAA"]', '"not base64"', '"AAAA\\"AAA"'):
        text = sealed.rstrip()[:-1] + f', "payload": {last}}}'
        pkx.refuses(4, "'payload' is damaged", *DECRYPT, data=text.encode())
