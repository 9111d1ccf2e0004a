"""pkx vote with trustees, as its users see it. A second verifier must agree on every count."""

import os
import re
import shutil
from pathlib import Path

import pytest
from election_support import NAMES, OPTIONS, VOTES, Club, make_keys
from protocol_model import FROZEN
from support import faulty, folder_state, mode_of, read, run_examples, write
from test_terminal import Terminal

SALARIES = {"ann": 700, "ben": 0, "dee": 512, "eve": 511}
COUNTS = {"Park": 2, "Pub": 1, "Zoo": 0}


@pytest.mark.parametrize(
    ("rules", "votes", "result"),
    [
        (OPTIONS, VOTES, {"options": COUNTS}),
        ((*OPTIONS, "--mix"), VOTES, {"options": COUNTS, "values": ["Park", "Park", "Pub"]}),
        (("--max", 700), SALARIES, {"sum": 1723}),
        (("--max", 700, "--mix"), SALARIES, {"sum": 1723, "values": [0, 511, 512, 700]}),
    ],
)
def test_absent_voters_and_an_absent_trustee_stop_nothing(pkx, rules, votes, result):
    make_keys(pkx, "xwing")
    club = Club(pkx, *rules).set_up().cast(votes)
    club.open("cai", "ann", "cai")
    before = sorted(Path("board").iterdir())
    for step in ("setup", "open"):
        for name in ("ann", "ben", "cai"):
            club.step(step, name)
    assert sorted(Path("board").iterdir()) == before
    for secret in [*Path().glob("*.key"), *Path().glob("*.state")]:
        assert mode_of(secret) == 0o600
        secret.unlink()
    assert club.count() == {"cast": len(votes)} | result


def test_the_manual_s_elections_run(pkx):
    make_keys(pkx, "xwing")
    printed = run_examples("vote.md")
    assert "votes  option\n    2  Ann\n    0  Ben\n    1  Cai\n" in printed
    assert "yes       3\n" in printed


def test_each_step_says_whom_it_waits_for(pkx):
    make_keys(pkx)
    club = Club(pkx, *OPTIONS, "--mix")

    def standing():
        status = pkx.json("vote", "status", "--json", "board")
        return status["stage"], status["waiting_for"], status["cast"]

    assert "the commitment of trustee 2 (ben), trustee 3 (cai)" in club.step("setup", "ann")
    assert "not ready" in club.step("cast", "dee", "--choice", "Pub", code=2)
    assert "not ready" in club.step("open", "ann", code=2)
    assert standing() == ("setup", [2, 3], 0)
    club.set_up().cast({"ann": "Park", "ben": "Pub"})
    assert "only 2 of 5 voters" in club.step("open", "ann", code=2)
    assert standing() == ("voting", [], 2)
    club.cast({"dee": "Park"})
    assert "closing of any 1 of trustee 2 (ben), trustee 3 (cai)" in club.step("open", "ann")
    assert "opening of any 1 of trustee 1 (ann), trustee 3 (cai)" in club.step("open", "ben")
    assert standing() == ("opening", [1, 3], 3)
    assert pkx.refuses(4, "have not opened", "vote", "count", "board").stdout == b""
    assert "closed the vote" in club.step("cast", "eve", "--choice", "Zoo", code=2)
    assert "the result is ready" in club.step("open", "cai")
    assert standing() == ("counted", [], 3)
    assert "not a trustee's" in club.step("open", "dee", code=3)
    assert "neither register nor prepare" in club.step("register", "dee", code=2)


def test_strays_copies_and_other_spellings_stop_nothing(pkx):
    make_keys(pkx)
    club = Club(pkx, *OPTIONS)
    strays = {"desktop.ini", "ballot-1.pkx", "commitment-2.pkx", "pipe", "folder", "ann.pub", "big"}
    for name in ("desktop.ini", "ballot-1.pkx", "commitment-2.pkx", ".DS_Store"):
        write(f"board/{name}", "[.ShellClassInfo]\r\n")
    os.mkfifo("board/pipe")
    os.mkdir("board/folder")
    shutil.copy("ann.pub", "board")
    write("board/big", bytes(8 * 2**20 + 1))
    club.set_up().cast(VOTES).open("ann", "ben", "ann")
    shutil.copy("board/ballot-2.pkx", "board/ballot-2 (conflicted copy).pkx")
    assert club.count(strays)["options"] == COUNTS
    for i, path in enumerate(Path("board").glob("[bcdeo]*.pkx")):
        if path.name not in strays:
            write(path, pkx("convert", "--format", ["json", "armor"][i % 2], path).stdout)
    assert pkx.json("vote", "count", "--json", "board")["options"] == COUNTS


def test_a_ballot_is_cast_once_and_a_lost_one_is_posted_again(pkx):
    make_keys(pkx)
    club = Club(pkx, *OPTIONS).set_up()
    assert "not 'Park', 'Pub' or 'Zoo'" in club.step("cast", "dee", "--choice", "park", code=2)
    club.step("cast", "dee", data="\ufeff Park \r\n\r\n".encode())
    assert "already on the board" in club.step("cast", "dee", "--choice", "Park", code=2)
    ballot = read("board/ballot-4.pkx")
    os.remove("board/ballot-4.pkx")
    assert "another choice" in club.step("cast", "dee", "--choice", "Pub", "--force", code=2)
    assert "posted again" in club.step("cast", "dee", "--choice", "Park")
    assert read("board/ballot-4.pkx") == ballot


def test_a_first_post_needs_the_id_or_a_yes_at_the_terminal(pkx):
    make_keys(pkx)
    club = Club(pkx, *OPTIONS)
    before = folder_state()
    assert "ben" in pkx.refuses(2, "--election", "vote", "setup", "-i", "ann.key", "board").stderr
    assert folder_state() == before
    club.set_up()
    cast = ("vote", "cast", "-i", "dee.key", "--choice", "Zoo", "board")
    pkx.refuses(4, "another election", *cast, "--election", "0" * 64)
    pkx.refuses(2, "--election", *cast)
    for typed, code in ((b"no\n", 2), (b"yes\n", 0)):
        terminal = Terminal(*cast)
        terminal.answer(b"(yes/no)", typed)
        assert terminal.finish() == code
        assert all(word.encode() in terminal.screen for word in (*NAMES, "ristretto255", "quorum"))
        assert Path("board/ballot-4.pkx").exists() == (code == 0)


def test_nothing_is_posted_that_the_state_does_not_record(pkx):
    make_keys(pkx)
    club = Club(pkx, *OPTIONS).set_up().cast(VOTES).open("ann", "ben")
    (state,) = Path().glob("ann.*.state")
    before = folder_state()
    club.step("open", "ann", code=1, env=faulty(call="fsync"))
    os.link(state, "link")
    assert "hard links" in club.step("open", "ann", code=2)
    os.remove("link")
    assert "must be a file" in club.step("open", "ann", "--state", "-", data=read(state), code=2)
    for step in ("setup", "open"):
        assert "there is no state" in club.step(step, "ann", "--state", "lost", code=1)
    assert folder_state() == before
    os.remove("board/closing-1.pkx")
    club.step("cast", "cai", "--choice", "Zoo", "--state", "fresh")
    assert "not the one behind" in club.step("open", "cai", "--state", "fresh", code=3)


def test_nobody_stops_the_count_by_deleting_their_own_posts(pkx):
    make_keys(pkx)
    club = Club(pkx, *OPTIONS).set_up().cast({"ben": "Pub", "cai": "Park", "dee": "Park"})
    club.open("ann")
    lost = {path: read(path) for path in Path("board").glob("*-3.pkx")}
    assert len(lost) == 4
    for path in lost:
        path.unlink()
    assert "the dealing of trustee 3 (cai) had left the board" in club.step("open", "ann")
    assert {path: read(path) for path in lost} == lost
    club.open("ben", "ann")
    os.remove("board/confirmation-3.pkx")
    assert "is back" in club.step("cast", "dee", "--choice", "Park", code=2)
    assert club.count()["options"] == COUNTS


def test_a_ballot_that_cannot_be_read_is_not_closed_out(pkx):
    make_keys(pkx)
    club = Club(pkx, *OPTIONS).set_up().cast(VOTES)
    os.chmod("board/election.pkx", 0o644)
    club.step("cast", "eve", "--choice", "Zoo", umask=0o077)
    assert mode_of("board/ballot-5.pkx") == 0o644
    # Whichever read fails, no ballot is left out.
    said = ""
    for at in range(1, 100, 3):
        said += club.step(
            "open", "ann", "--threads=1", code={1, 2, 4}, env=faulty(call="read", at=at)
        )
        if "ballot-" in said and "cannot be read" in said:
            break
    assert "--ballots" in said
    assert not list(Path("board").glob("closing*"))


def test_people_s_text_stays_text(pkx):
    make_keys(pkx)
    nasty = "\x1b]0;x\x07\x9b2J"
    club = Club(pkx, "--option", nasty, "--option", "Caf\u00e9", "--quorum", 1, question=nasty)
    write(f"board/{nasty}", "")
    said = club.set_up().step("cast", "ann", "--choice", "x", code=2)
    said += club.step("cast", "ann", "--choice", nasty)
    club.open("ann", "ben", "ann")
    for command in ("status", "count"):
        done = pkx("vote", command, "board")
        said += done.stdout.decode() + done.stderr
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f]", said)
    assert "    1  \\x1b]0;x\\x07\\xc2\\x9b2J\n    0  Caf\u00e9\n" in said


def test_unsound_rules_make_no_board(pkx):
    make_keys(pkx)
    create = ("vote", "create", "--question", "?", "-r", "ann.pub", "-r", "ben.pub", "board")
    four = [word for name in NAMES[:4] for word in ("--trustee", f"{name}.pub")]
    for code, words, rules in [
        (2, "must be over half", [*four, *OPTIONS, "--threshold", 2]),
        (2, "choose from 3 to 4", [*four, *OPTIONS, "--threshold", 5]),
        (2, "--quorum", [*four, *OPTIONS, "--quorum", 3]),
        (2, "has no answers", four),
        (2, "cannot be combined", [*four, *OPTIONS, "--max", 3]),
        (2, "from 2 to 64", [*four, "--option", "a"]),
        (2, "from 2 to 64", [*four, *(f"--option={n}" for n in range(65))]),
        (2, "'a' is given twice", [*four, "--option", "a", "--option", "a "]),
        (2, "an option is empty", [*four, "--option", "a", "--option", " "]),
        (2, f"limited to {2**47 - 1}", [*four, "--max", 2**47]),
        (2, "--mix needs trustees", ["--mix"]),
        (2, "--option needs trustees", OPTIONS),
        (4, "have the same key", [*four, *four[:2], *OPTIONS]),
    ]:
        pkx.refuses(code, words, *create, *rules)
    assert not Path("board").exists()
    pkx(*create, *four, *OPTIONS)
    status = pkx.json("vote", "status", "--json", "board")
    assert (status["threshold"], status["quorum"]) == (3, 2)


def test_by_default_no_one_trustee_can_get_two_totals(pkx):
    make_keys(pkx)
    for count, threshold in ((2, 2), (3, 3), (4, 3), (5, 4)):
        people = [f"--{role}={name}.pub" for role in ("voter", "trustee") for name in NAMES[:count]]
        create = ("vote", "create", "--question=?", "--max=1", *people)
        said = pkx(*create, count).stderr
        assert "can get two totals" not in said
        assert (f"it takes all {count} trustees" in said) == (threshold == count)
        assert ("warning" in said) == ("fewer than three ballots" in said) == (count == 3)
        assert pkx.json("vote", "status", "--json", count)["threshold"] == threshold
    said = pkx(*create, "--threshold=3", "--quorum=1", "weak").stderr
    assert "can get two totals" in said
    assert "fewer than three ballots" in said
    assert "to spare one safely, give --threshold 4" in pkx(*create, "--threshold=5", "all").stderr


def test_frozen_boards_count_and_their_states_open(pkx):
    shutil.copytree(FROZEN / "vote", ".", dirs_exist_ok=True)
    assert pkx.json("vote", "count", "--json", "trustees-mix")["values"] == ["Park", "Zoo"]
    assert pkx.json("vote", "count", "--json", "trustees-sum")["sum"] == 12
    pkx.refuses(4, "(ben): it holds a bad key share", "vote", "count", "trustees-dispute")
    secrets = ("-i", "ann.key", "--state", "trustees-mix.state")
    for name in ("opening-1", "ballot-1", "dealing-1", "commitment-1"):
        os.remove(f"trustees-mix/{name}.pkx")
    pkx("vote", "open", *secrets, "trustees-mix")
    assert pkx.json("vote", "count", "--json", "trustees-mix")["values"] == ["Park", "Zoo"]
