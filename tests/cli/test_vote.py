"""pkx vote without trustees: whole elections, and every way of cheating in one."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from protocol_model import FROZEN, FROZEN_GROUPS, GROUPS, ROUNDS, Post, Voter, random_shares
from support import folder_state, read, write

VOTES = {"ann": "yes", "ben": "no", "cai": "1"}
STEPS = ["register", "prepare", "cast"]
CREATE = ("vote", "create", "--question", "Adopt the budget?")
ROSTER = ("-r", "ann.pub", "-r", "ben.pub", "-r", "cai.pub")


@pytest.fixture
def voters(pkx):
    for name in VOTES:
        pkx("keygen", "-s", "ed25519", "-o", name)


@pytest.fixture
def board(pkx, voters):
    """Creates `board`, and gives its ID."""
    return pkx(*CREATE, *ROSTER, "board").stdout.decode().strip()


def post(pkx, step, name, *options, folder="board", code=0):
    vote = VOTES[name].encode() + b"\r\n"
    if step == "register" and "--election" not in options:
        options += ("--election", read(f"{folder}/election.pkx")[-32:].hex())
    return pkx("vote", step, "-i", f"{name}.key", *options, folder, data=vote, code=code)


def run(pkx, steps, *options, folder="board"):
    for step in steps:
        for name in VOTES:
            post(pkx, step, name, *options, folder=folder)


@pytest.fixture
def finished(pkx, board):
    run(pkx, STEPS)


def count_stops(pkx, *words):
    done = pkx("vote", "count", "board", code=4)
    assert done.stdout == b""
    for expected in words:
        assert expected in done.stderr


def cai():
    return Voter("board", "cai", 3, 3)


def cais_exponent():
    return cai().exponent_in(next(Path().glob("cai.*.state")))


@pytest.mark.parametrize("group", GROUPS)
def test_an_election_in_each_group(pkx, voters, group):
    made = pkx(*CREATE, *ROSTER, "-s", f"elgamal:{group}", "--allow-weak", "board")
    run(pkx, STEPS, "--allow-weak")
    for secret in [*Path().glob("*.key"), *Path().glob("*.state")]:
        assert secret.stat().st_mode & 0o777 == 0o600
        secret.unlink()
    assert pkx.json("vote", "count", "--json", "board") == {
        "election": made.stdout.decode().strip(),
        "scheme": f"elgamal:{group}",
        "question": "Adopt the budget?",
        "voters": 3,
        "yes": 2,
        "no": 1,
    }


def test_shares_on_t30_are_a_chain_and_an_exponent_each(pkx, voters):
    pkx(*CREATE, *ROSTER, "-s", "elgamal:t30-q64", "--allow-weak", "board")
    assert "weak" in post(pkx, "register", "ann", code=2).stderr
    run(pkx, STEPS[:2], "--allow-weak")
    facts = pkx.json("inspect", "--json", "board/preparation-2.pkx")
    assert (facts["elements_bytes"], facts["proof_bytes"]) == ((8 * 3 + 2) * 8, 16 + 2 * 25)


def test_posts_count_under_any_name_and_in_any_spelling(pkx, finished):
    for i, path in enumerate(sorted(Path("board").iterdir())):
        text = pkx("convert", "--format", ["json", "armor"][i % 2], path).stdout
        path.unlink()
        write(path if path.name == "election.pkx" else f"board/{i}.txt", text)
    write("board/.DS_Store", "ignored")
    assert b"yes       2\nno        1\n" in pkx("vote", "count", "board").stdout


@pytest.mark.parametrize("vote", [0, 1])
def test_a_second_implementation_can_take_part(pkx, board, vote):
    makers = [
        lambda: cai().registration(12345),
        lambda: cai().preparation(random_shares(3)),
        lambda: cai().ballot(12345, vote, vote),
    ]
    for step, make in zip(STEPS, makers, strict=True):
        make().save("board")
        post(pkx, step, "ann")
        post(pkx, step, "ben")
    assert pkx.json("vote", "count", "--json", "board")["yes"] == 1 + vote


@pytest.mark.parametrize("name", ROUNDS)
def test_forged_copied_doubled_and_missing_posts_are_named(pkx, finished, name):
    genuine = Post.load("board", name, 3)
    bens = Post.load("board", name, 2)
    whose = f"the {name} of voter 3 (cai)"
    pkx(*CREATE, *ROSTER, "other")
    run(pkx, STEPS[: ROUNDS.index(name) + 1], folder="other")
    abroad = Post.load("other", name, 3)
    moved = replace(abroad, election=genuine.election, basis=genuine.basis)
    for cheat, words in [
        (genuine.signed_by("ben"), f"forged or altered: it claims to be {whose}"),
        (replace(genuine, elements=bens.elements), "forged or altered"),
        (replace(genuine, proof=bens.proof), "forged or altered"),
        (replace(bens, voter=3), "forged or altered"),
        (replace(genuine, voter=0), "not on the roster"),
        (replace(genuine, voter=4), "not on the roster"),
        (bens, f"a copy of board/{name}-2.pkx, the {name} of voter 2 (ben)"),
        (replace(bens, voter=3).signed_by("cai"), f"{whose}: it does not prove"),
        (abroad, "copied from another election"),
        (moved.signed_by("cai"), f"{whose}: it does not prove"),
        (replace(genuine, basis=bytes(32)).signed_by("cai"), "made for other earlier posts"),
        (replace(genuine, proof=b"").signed_by("cai"), f"{whose}: its proof is cut short"),
        (replace(genuine, proof=b"\xff" * len(bens.proof)).signed_by("cai"), "not below"),
        (replace(genuine, elements=b"\xff" * 96).signed_by("cai"), "not an element"),
    ]:
        cheat.save("board", f"{name}-3.pkx")
        count_stops(pkx, f"board/{name}-3.pkx", words)

    Path(f"board/{name}-3.pkx").unlink()
    count_stops(pkx, f"the {name} is missing from voter 3 (cai)")
    genuine.save("board")
    replace(bens, voter=3).signed_by("cai").save("board", "second.pkx")
    count_stops(pkx, f"second.pkx: {whose} is doubled", f"{name}-3.pkx")
    Path("board/second.pkx").unlink()
    assert pkx.json("vote", "count", "--json", "board")["yes"] == 2


@pytest.mark.parametrize(("vote", "claimed"), [(2, 1), (2, 0), (-1, 0), (1, 0)])
def test_a_ballot_must_be_what_its_proof_says(pkx, finished, vote, claimed):
    cai().ballot(cais_exponent(), vote, claimed).save("board")
    count_stops(pkx, "voter 3 (cai): it does not prove that its vote is 0 or 1")


def test_a_second_valid_ballot_stops_the_count(pkx, finished):
    cai().ballot(cais_exponent(), 0, 0).save("board", "change-of-mind.pkx")
    count_stops(pkx, "the ballot of voter 3 (cai) is doubled")
    Path("board/ballot-3.pkx").unlink()
    assert pkx.json("vote", "count", "--json", "board")["yes"] == 1


def test_nobody_casts_on_shares_that_do_not_add_up(pkx, board):
    run(pkx, STEPS[:2])
    cai().preparation([5, 6, -10]).save("board")
    Voter("board", "ben", 2, 3).preparation([1, 1, 1]).save("board")
    words = [f"({name}): it does not prove that its shares add up" for name in ("ben", "cai")]
    count_stops(pkx, *words)
    assert words[0] in post(pkx, "cast", "ann", code=4).stderr
    assert not Path("board/ballot-1.pkx").exists()


def test_nobody_prepares_for_the_identity(pkx, board):
    run(pkx, STEPS[:1])
    cai().registration(0).save("board")
    assert "(cai): its key is the identity" in post(pkx, "prepare", "ann", code=4).stderr


def test_a_post_that_others_built_on_cannot_be_replaced(pkx, finished):
    cai().preparation(random_shares(3)).save("board")
    count_stops(pkx, "ballot-1.pkx", "an earlier post may have been replaced")


def test_strays_on_the_board_are_all_named(pkx, finished):
    write("board/ballot-1.pkx", read("board/ballot-1.pkx")[:-1])
    write("board/notes.txt", "hello")
    shutil.copy("ann.pub", "board")
    os.mkfifo("board/pipe")
    count_stops(
        pkx, "ballot-1.pkx: ", "notes.txt: ", "a public key, not a post", "pipe: it is not a"
    )


def test_steps_come_in_order_and_once(pkx, board):
    post(pkx, "register", "ann", "--election", board)
    absent = "the registration is missing from voter 2 (ben), voter 3 (cai)"
    assert absent in post(pkx, "prepare", "ann", code=4).stderr
    assert absent in post(pkx, "cast", "ann", code=4).stderr
    assert "another election" in post(pkx, "register", "ben", "--election", "00", code=4).stderr
    roster = pkx.json("vote", "status", "--json", "board")["roster"]
    assert [voter["posted"] for voter in roster] == [["registration"], [], []]
    assert roster[1]["fingerprint"] == pkx.json("inspect", "--json", "ben.pub")["fingerprint"]
    post(pkx, "register", "ben")
    post(pkx, "register", "cai")
    run(pkx, ["prepare"])
    pkx.refuses(2, "not yes, no", "vote", "cast", "-i", "ann.key", "--choice", "2", "board")
    pkx.refuses(2, "not yes, no", "vote", "cast", "-i", "ann.key", "board")
    pkx("vote", "cast", "-i", "ann.key", "--choice", "0", "board")
    pkx("keygen", "-s", "ed25519", "-o", "dee")
    before = folder_state()
    for step in STEPS:
        assert "already on the board" in post(pkx, step, "ann", "--force", code=2).stderr
        pkx.refuses(3, "not on the roster", "vote", step, "-i", "dee.key", "board")
    pkx.refuses(2, "not empty", *CREATE, *ROSTER, "--force", "board")
    assert folder_state() == before


def test_a_removed_ballot_is_only_ever_posted_again(pkx, board):
    run(pkx, STEPS[:2])
    post(pkx, "cast", "ann")
    ballot = read("board/ballot-1.pkx")
    Path("board/ballot-1.pkx").unlink()
    before = folder_state()
    pkx.refuses(2, "another choice", "vote", "cast", "-i", "ann.key", "--choice=no", "board")
    assert folder_state() == before
    cai().preparation(random_shares(3)).save("board")  # on which a new ballot would differ
    pkx("vote", "cast", "-i", "ann.key", "--choice=1", "board")
    assert read("board/ballot-1.pkx") == ballot


def test_nobody_joins_a_swapped_board(pkx, board):
    shutil.rmtree("board")
    pkx("keygen", "-s", "ed25519", "-o", "mallory")
    pkx(*CREATE, "-r", "ann.pub", "-r", "mallory.pub", "board")
    before = folder_state()
    assert (
        "mallory"
        in pkx.refuses(2, "--election", "vote", "register", "-i", "ann.key", "board").stderr
    )
    assert "another election" in post(pkx, "register", "ann", "--election", board, code=4).stderr
    assert folder_state() == before


def test_a_missing_ballot_is_no_reason_to_vote_again(pkx, finished):
    Path("board/ballot-3.pkx").unlink()
    count_stops(pkx, "do not vote again with a voter left out")


def test_a_state_is_never_lost_or_published(pkx, board):
    assert "on the board" in post(pkx, "register", "ann", "--state", "board/s", code=2).stderr
    write("notes", "mine")
    assert "already exists" in post(pkx, "register", "ann", "--state", "notes", code=2).stderr
    post(pkx, "register", "ann", "--state", "s")
    state, key = read("s"), Post.load("board", "registration", 1).elements
    assert "exists" in post(pkx, "register", "ben", "--state", "s", "--force", code=2).stderr
    assert "seed" not in pkx.json("inspect", "--json", "s")

    Path("board/registration-1.pkx").unlink()  # as if interrupted between the two files
    post(pkx, "register", "ann", "--state", "spare")
    Path("board/registration-1.pkx").unlink()
    post(pkx, "register", "ann", "--state", "s")
    assert (read("s"), Post.load("board", "registration", 1).elements) == (state, key)

    post(pkx, "register", "ben")
    post(pkx, "register", "cai")
    run(pkx, ["prepare"])
    assert "there is no state" in post(pkx, "cast", "ann", code=1).stderr
    assert "another voter" in post(pkx, "cast", "ben", "--state", "s", code=3).stderr
    assert "not the one behind" in post(pkx, "cast", "ann", "--state", "spare", code=3).stderr
    post(pkx, "cast", "ann", "--state", "s")


def key_line(pkx, name):
    return pkx("pubkey", "--line", f"{name}.key").stdout.decode().strip()


def test_rosters_are_read_as_people_save_them(pkx, voters):
    ann, ben, cai_line = (key_line(pkx, name) for name in VOTES)
    write("list", f'\ufeff# club\r\n\r\n  {ann}  # Ann Ek \r\n"{ben}#Bén"\r\n \r\n{cai_line}')
    pkx(*CREATE, "-R", "list", "board")
    roster = pkx.json("vote", "status", "--json", "board")["roster"]
    assert [voter["name"] for voter in roster] == ["Ann Ek", "Bén", ""]
    run(pkx, STEPS[:1])


def test_bad_rosters_make_no_board(pkx, voters, keys):
    pkx("keygen", "-s", "cs", "-o", "sealer")
    ann, ben, sealer = (key_line(pkx, name) for name in ("ann", "ben", "sealer"))
    for code, words, text in [
        (4, "line 1: it is not a one-line public key", f"Voters\n{ann}\n{ben}"),
        (4, "line 3: ", f"{ann}\n\n{ben[:-3]}"),
        (2, "line 2: a key of scheme cs:ristretto255 cannot be used to sign", f"{ann}\n{sealer}"),
        (4, "voter 1 (a) and voter 3 (c) have the same key", f"{ann} #a\n{ben}\n{ann} #c"),
        (2, "list: it holds no keys", "# club\n"),
        (2, "at least two voters", ann),
        (4, "past the limit of 1,000 voters", f"{ann}\n" * 1001),
    ]:
        pkx.refuses(code, words, *CREATE, "-R", write("list", text), "board")
    pkx.refuses(2, "needs an elgamal scheme", *CREATE, *ROSTER, "-s", "cs", "board")
    pkx.refuses(2, "weak", *CREATE, *ROSTER, "-s", "elgamal:t30-q32", "board")
    assert not Path("board").exists()


@pytest.mark.parametrize("group", FROZEN_GROUPS)
def test_frozen_boards_count_and_their_states_cast(pkx, group):
    folder = FROZEN / "vote"
    shutil.copytree(folder / group, "board")
    assert pkx.json("vote", "count", "--json", "board")["yes"] == 1
    Path("board/ballot-1.pkx").unlink()
    secrets = ("-i", folder / "ann.key", "--state", shutil.copy(folder / f"{group}.state", "state"))
    done = pkx("vote", "cast", *secrets, "--choice", "no", "--allow-weak", "board")
    assert "does not record whether you have cast" in done.stderr
    assert pkx.json("vote", "count", "--json", "board")["yes"] == 0
    Path("board/ballot-1.pkx").unlink()
    done = pkx.refuses(
        2, "another choice", "vote", "cast", *secrets, "--choice=1", "--allow-weak", "board"
    )
    assert "does not record" not in done.stderr
