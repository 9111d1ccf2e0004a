"""A club of five, whose first three members are its trustees. Any two of those can open."""

from pathlib import Path

import pytest
from election_model import verify
from proof_model import RejectedError

NAMES = ["ann", "ben", "cai", "dee", "eve"]
OPTIONS = ("--option", "Park", "--option", "Pub", "--option", "Zoo")
VOTES = {"ann": "Park", "ben": "Pub", "dee": "Park"}


def make_keys(pkx, scheme="ed25519"):
    for name in NAMES:
        pkx("keygen", "-s", scheme, "-o", name)


class Club:
    def __init__(self, pkx, *rules, folder="board", question="Where?"):
        self.pkx, self.folder = pkx, folder
        people = [f"--voter={name}.pub" for name in NAMES]
        people += [f"--trustee={name}.pub" for name in NAMES[:3]] + ["--threshold=2"]
        made = pkx("vote", "create", "--question", question, *people, *rules, folder)
        self.id = made.stdout.decode().strip()

    def step(self, step, name, *options, **how):
        """Gives what it said."""
        words = ("vote", step, "-i", f"{name}.key", "--election", self.id, *options, self.folder)
        return self.pkx(*words, **how).stderr

    def set_up(self, turns=7):
        for name in (NAMES[:3] * 3)[:turns]:
            self.step("setup", name)
        return self

    def cast(self, votes):
        for name, choice in votes.items():
            self.step("cast", name, "--choice", choice)
        return self

    def open(self, *names):
        for name in names:
            self.step("open", name)
        return self

    def count(self, left_out=()):
        """The result, on which both verifiers agree. `left_out` is the files that they must name,
        or a dict with some words for each."""
        done = self.pkx.json("vote", "count", "--json", self.folder)
        causes = {Path(each["file"]).name: each["cause"] for each in done["left_out"]}
        result = {key: done[key] for key in ("cast", "options", "sum", "values") if key in done}
        assert causes.keys() == set(left_out)
        assert verify(self.folder) == (result, set(left_out))
        for name in left_out if isinstance(left_out, dict) else ():
            assert left_out[name] in causes[name]
        return result

    def stops(self, words, reason):
        """Neither verifier gives a result: pkx says `words`, and the other `reason`."""
        assert self.pkx.refuses(4, words, "vote", "count", self.folder).stdout == b""
        with pytest.raises(RejectedError, match=reason):
            verify(self.folder)
