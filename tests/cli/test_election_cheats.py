"""Every way of cheating in an election with trustees is caught, and pinned on the right party."""

import os
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from election_model import Cheat, Post
from election_support import OPTIONS, VOTES, Club, make_keys
from proof_model import ciphertexts_of, list_bytes
from protocol_model import G, product
from support import folder_state

HONEST = {"cast": 3, "options": {"Park": 2, "Pub": 1, "Zoo": 0}}
MIXED = HONEST | {"values": ["Park", "Park", "Pub"]}
VOTERS = [1, 2, 4]
UNPROVED = "the ballot of voter 3 (cai): it does not prove"


@pytest.fixture
def club(pkx):
    make_keys(pkx)
    return Club(pkx, *OPTIONS)


@pytest.fixture
def voted(club):
    return club.set_up().cast(VOTES)


@pytest.fixture
def mixed(pkx):
    make_keys(pkx)
    return Club(pkx, *OPTIONS, "--mix").set_up().cast(VOTES)


def cai():
    return Cheat("board", "cai", 3)


def load(name):
    return Post.load(f"board/{name}.pkx")


def plant(**posts):
    for name, post in posts.items():
        post.save(f"board/{name}")


def pile_after(shuffle):
    return shuffle.digest(), ciphertexts_of(shuffle.elements, len(VOTERS))


def test_a_second_implementation_can_vote_close_shuffle_and_open(mixed):
    plant(ballot=cai().ballot(0, 0, 1))
    plant(closing=cai().closing([1, 2, 3, 4]))
    mixed.open("ann")
    first = load("shuffle-1")
    second = cai().shuffle(first.digest(), ciphertexts_of(first.elements, 4))
    plant(
        shuffle=second, opening=cai().opening(second.digest(), ciphertexts_of(second.elements, 4))
    )
    assert mixed.open("ben").count()["values"] == ["Park", "Park", "Pub", "Zoo"]


def test_invalid_ballots_are_named_and_left_out(pkx, voted):
    Club(pkx, *OPTIONS, folder="other").set_up().cast({"cai": "Zoo"})
    abroad, bens, cheat = Post.load("other/ballot-3.pkx"), load("ballot-2"), cai()
    genuine = cheat.ballot(0, 0, 1)

    def signed(post, **changes):
        return replace(post, **changes).signed_by("cai")

    swapped = list_bytes(ciphertexts_of(genuine.elements, 3)[::-1])
    cheats = {
        "copied": (signed(bens, author=3), UNPROVED),
        "double": (cheat.ballot(0, 0, 2), UNPROVED),
        "negative": (cheat.ballot(-1, 0, 2), UNPROVED),
        "two": (cheat.ballot(0, 1, 1), UNPROVED),
        "none": (cheat.ballot(0, 0, 0), UNPROVED),
        "swapped": (signed(genuine, elements=swapped), UNPROVED),
        "moved": (signed(abroad, election=bens.election, basis=bens.basis), UNPROVED),
        "short": (cheat.ballot(0, 1), "(cai): its elements are cut short"),
        "junk": (signed(genuine, elements=b"\xff" * 192), "(cai): it holds a value that is not"),
        "unproved": (signed(genuine, proof=b""), "(cai): its proof is cut short"),
        "rekeyed": (signed(genuine, basis=bytes(32)), "(cai): it was made under another key"),
        "abroad": (abroad, "copied from another election"),
        "forged": (
            signed(genuine, author=5),
            "forged or altered: it claims to be the ballot of voter 5",
        ),
        "framed": (signed(genuine, author=2), "forged or altered"),
        "outsider": (signed(genuine, author=6), "not on the roster"),
    }
    plant(**{name: post for name, (post, _) in cheats.items()})
    assert UNPROVED in voted.step("open", "ann")
    voted.open("ben", "ann")
    assert voted.count({name: words for name, (_, words) in cheats.items()}) == HONEST


def test_a_number_cannot_pass_the_largest(pkx):
    make_keys(pkx)
    club = Club(pkx, "--max", 5, "--quorum", 2).set_up().cast({"ann": 4})
    assert "from 0 to 5" in club.step("cast", "ben", "--choice", 6, code=2)
    plant(all_ones=Cheat("board", "ben", 2).ballot(1, 1, 1), huge=cai().ballot(1000000, 0, 0))
    assert club.open("ann", "ben", "ann").count({"huge": UNPROVED}) == {"cast": 2, "sum": 9}


def test_a_voter_who_casts_twice_gains_nothing(voted):
    plant(first=cai().ballot(0, 0, 1), second=cai().ballot(0, 0, 1))
    voted.open("ann", "ben", "ann")
    plant(regret=Cheat("board", "dee", 4).ballot(0, 1, 0))
    doubled = dict.fromkeys(("first", "second"), "(cai): it is doubled")
    assert voted.count(doubled | {"regret": "(dee): it is doubled"}) == HONEST


def test_a_ballot_counts_until_the_vote_is_closed_and_is_then_late(voted):
    voted.open("ann").cast({"eve": "Zoo"}).open("ben", "ann")
    plant(late=cai().ballot(0, 0, 1))
    result = voted.open("ben").count({"late": "voter 3 (cai): it is late"})
    assert result == {"cast": 4, "options": {"Park": 2, "Pub": 1, "Zoo": 1}}


def offered_sets(said):
    return re.findall(r"--ballots (\w{64})", said)


def openings():
    return sorted(path.name for path in Path("board").glob("opening*"))


def test_one_trustee_cannot_leave_a_ballot_out(voted):
    voted.cast({"eve": "Zoo"})
    plant(partial=cai().closing(VOTERS), few=cai().closing([1]))
    voted.open("ann")
    plant(eager=cai().opening(*cai().first_pile(VOTERS)))
    said = voted.step("open", "ben", code=2)
    assert "begun by trustee 3 (cai)), which has too few closings" in said
    short, whole = offered_sets(said)
    assert f"{short} (3 ballots, without voter 5 (eve)) or --ballots {whole} (4 ballots)" in said
    for name in ("ben", "ann"):
        voted.step("open", name, "--ballots", whole)
    left_out = {"few": "(cai): it lists fewer ballots", "eager": "(cai): it is of other ballots"}
    assert voted.count(left_out)["cast"] == 4


def test_a_ballot_that_no_closing_lists_supersedes_a_list_that_nobody_has_begun(voted):
    voted.open("ann").cast({"eve": "Zoo"})
    plant(stale=cai().closing(VOTERS))
    assert voted.open("ann", "ben", "ann").count()["cast"] == 4


@pytest.mark.parametrize("rules", [(), ("--mix",)])
def test_a_trustee_who_has_seen_the_result_cannot_withdraw_it(pkx, rules):
    make_keys(pkx)
    club = Club(pkx, *OPTIONS, *rules).set_up().cast(VOTES).open("ann", "cai", "ann")
    result = club.count()
    plant(late=cai().ballot(0, 0, 1))
    for kind in ("closing", "shuffle", "opening"):
        for path in Path("board").glob(f"{kind}-*"):
            path.unlink()
    assert "the opening of trustee 3 (cai) had left the board" in club.step("open", "ann")
    assert club.count({"late": "it is late"}) == result


def test_a_trustee_cannot_hide_a_decryption_by_withdrawing_a_closing(voted):
    voted.open("ann")
    plant(first=cai().closing(VOTERS))
    voted.open("ann")
    os.remove("board/first")
    voted.cast({"eve": "Zoo"})
    plant(second=cai().closing([*VOTERS, 5]))
    assert "begun by trustee 1 (ann)), which has too few" in voted.step("open", "ben", code=2)
    os.remove("board/closing-1.pkx")
    assert "(ann) is of a set that no closing" in voted.step("open", "ben", code=2)
    assert openings() == ["opening-1.pkx"]


def test_a_named_set_is_the_only_one_worked_on(voted):
    voted.open("ann").cast({"eve": "Zoo"})
    shorter, longer = (cai().first_pile(each)[0].hex() for each in (VOTERS, [*VOTERS, 5]))
    before = folder_state()
    assert offered_sets(voted.step("open", "ben", "--ballots", "0000", code=2)) == [longer]
    assert folder_state() == before
    voted.step("open", "ben", "--ballots", shorter)
    assert "not the one that was" in voted.step("open", "ben", "--ballots", longer, code=2)
    voted.open("ann")
    assert "not the one that was" in voted.step("open", "cai", "--ballots", longer, code=2)
    assert voted.count({"ballot-5.pkx": "it is late"}) == HONEST


def test_a_removed_ballot_is_missed_even_once_decryption_has_begun(voted):
    voted.open("ann").cast({"eve": "Zoo"}).open("ben")
    os.remove("board/ballot-5.pkx")
    plant(stale=cai().closing(VOTERS))
    words = "(ben) lists what is not on the board: the ballot of voter 5 (eve)"
    assert words in voted.step("open", "ann", code=2)
    plant(eager=cai().opening(*cai().first_pile(VOTERS)))
    assert words in voted.step("open", "ann", code=2)
    assert not openings()


def test_a_post_that_needs_no_proof_cannot_be_padded(voted):
    posts = {kind: load(f"{kind}-3") for kind in ("dealing", "confirmation")}
    posts["closing"] = cai().closing(VOTERS)
    plant(**{kind: replace(post, proof=b"x").signed_by("cai") for kind, post in posts.items()})
    left_out = dict.fromkeys(posts, "(cai): it holds a proof, where none belongs")
    assert voted.open("ann", "ben", "ann").count(left_out) == HONEST


def test_a_voter_is_never_told_to_vote_anew(voted):
    voted.open("ann", "ben", "ann")
    os.remove("board/confirmation-3.pkx")
    plant(twin=cai().commitment(2))
    said = voted.step("cast", "eve", "--choice", "Zoo", code=4)
    assert "it is doubled" in said
    assert "tell the trustees" in said
    assert "new election" not in said


def test_a_trustee_cannot_revive_an_earlier_closing(voted):
    voted.open("ann").cast({"eve": "Zoo"}).open("ann")
    plant(stale=cai().closing(VOTERS))
    voted.open("ann")
    assert not openings()
    plant(eager=cai().opening(*cai().first_pile(VOTERS)))
    said = voted.step("open", "ben", code=2)
    assert "begun by trustee 3 (cai)), which leaves out voter 5 (eve)" in said
    short, whole = offered_sets(said)
    assert f"{short} (3 ballots, without voter 5 (eve)) or --ballots {whole} (4 ballots)" in said
    for name in ("ben", "ann"):
        voted.step("open", name, "--ballots", whole)
    assert voted.count({"eager": "a second set that was agreed on"})["cast"] == 4


def test_a_trustee_cannot_have_two_others_open_two_sets(voted):
    shutil.copytree("board", "lagging")
    voted.open("ann")
    plant(first=cai().closing(VOTERS))
    voted.open("ann")
    voted.folder = "lagging"
    voted.cast({"eve": "Zoo"}).open("ben")
    voted.folder = "board"
    shutil.copytree("lagging", "board", dirs_exist_ok=True)
    more = [*VOTERS, 5]
    plant(second=cai().closing(more), lure=cai().opening(*cai().first_pile(more)))
    said = voted.step("open", "ben", code=2)
    assert "begun by trustee 1 (ann)" in said
    assert "begun by trustee 3 (cai)" in said
    assert not Path("board/opening-2.pkx").exists()


def test_ballots_removed_before_opening_are_missed(voted):
    os.rename("board/ballot-2.pkx", "held")
    assert "the quorum is 3" in voted.step("open", "ann", code=2)
    os.rename("held", "board/ballot-2.pkx")
    voted.cast({"cai": "Zoo", "eve": "Zoo"}).open("ann")
    revived = cai().closing([1, 2, 3, 4, 5])
    os.remove("board/ballot-3.pkx")
    said = voted.step("open", "ben", code=2)
    assert "(ann) lists what is not on the board: the ballot of voter 3 (cai)" in said

    # Consent is to one set, and so not to losing a further ballot.
    os.remove("board/ballot-5.pkx")
    said = voted.step("open", "ben", "--ballots", *offered_sets(said), code=2)
    assert "the ballots of voter 3 (cai), voter 5 (eve)" in said
    for name in ("ben", "cai", "ben"):
        voted.step("open", name, "--ballots", *offered_sets(said))
    plant(revived=revived)
    assert voted.count(dict.fromkeys(("closing-1.pkx", "revived"), "voter 5 (eve)")) == HONEST
    os.remove("board/ballot-2.pkx")
    voted.stops("no longer on the board", "gone")


@pytest.mark.parametrize("rules", [(), ("--mix",)])
def test_a_trustee_opens_one_set_of_ballots_whatever_it_is_shown(pkx, rules):
    make_keys(pkx)
    club = Club(pkx, *OPTIONS, *rules).set_up().cast(VOTES)
    shutil.copytree("board", "fewer")
    club.cast({"eve": "Zoo"})
    shutil.copytree("board", "more")
    cai().ballot(1, 0, 0).save("more/extra")
    club.open("ann", "ben", "ann")
    for club.folder, voters in (("fewer", VOTERS), ("more", [1, 2, 3, 4, 5])):
        for name, number in (("ben", 2), ("cai", 3)):
            Cheat(club.folder, name, number).closing(voters).save(f"{club.folder}/{name}")
        assert "the ballots of 4 of 5 voters count" in club.step("open", "ann", "--force")
        restored = {Post.load(path) for path in Path(club.folder).glob("opening*")}
        assert restored == {load("opening-1"), load("opening-2")}


def test_a_trustee_who_opens_twice_is_named(voted):
    voted.cast({"eve": "Zoo"})
    for name, number, voters in (
        ("ann", 1, VOTERS),
        ("cai", 3, VOTERS),
        ("cai", 3, [1, 2, 5]),
        ("ben", 2, [1, 2, 5]),
    ):
        cheat = Cheat("board", name, number)
        cheat.closing(voters).save(f"board/closing-{name}{voters}")
        cheat.opening(*cheat.first_pile(voters)).save(f"board/opening-{name}{voters}")
    voted.stops("were opened, both by trustee 3 (cai)\n", "opened twice")


def test_trustees_cannot_count_an_invalid_ballot(voted):
    plant(stuffed=cai().ballot(0, 0, 9))
    for name, number in (("ben", 2), ("cai", 3)):
        Cheat("board", name, number).closing([1, 2, 3, 4]).save(f"board/{name}")
    voted.stops("the ballot of voter 3 (cai), which is invalid", "invalid")
    voted.open("ann")
    assert not openings()


def test_a_false_decryption_is_named_and_another_trustee_steps_in(voted):
    voted.open("ann", "ben")
    pile = cai().first_pile(VOTERS)
    stolen = replace(load("opening-2"), author=3).signed_by("cai")
    # The second would pass if the powers were only multiplied together.
    plant(one=cai().opening(*pile, [0, 0, 1]), two=cai().opening(*pile, [1, 0, -1]), stolen=stolen)
    words = "the opening of trustee 3 (cai): it does not prove that it decrypts truly"
    voted.stops(words, "not opened")
    assert voted.open("ann").count(dict.fromkeys(("one", "two", "stolen"), words)) == HONEST


def test_a_false_mixer_is_named_and_passed_over(mixed):
    mixed.open("ann")
    cheat, pile = cai(), pile_after(load("shuffle-1"))
    zoo = (G, product((G, 2), (cheat.board.joint[0], 1)))
    replaced = cheat.shuffle(*pile, alter=lambda outputs: [zoo, *outputs[1:]])
    own = cheat.shuffle(*cheat.first_pile(VOTERS))
    plant(
        closing=cheat.closing(VOTERS),
        replaced=replaced,
        repeated=cheat.shuffle(*pile, matrix=[{0: 1}, {0: 1}, {1: 1}]),
        dropped=cheat.shuffle(pile[0], pile[1][:2]),
        lure=cheat.opening(*pile_after(replaced)),
        own=own,
        again=cheat.shuffle(*pile_after(own)),
        unmixed=cheat.opening(*cheat.first_pile(VOTERS)),
    )
    false = "the shuffle of trustee 3 (cai): it does not prove that it holds the same answers"
    left_out = {
        "replaced": false,
        "repeated": false,
        "dropped": "the shuffle of trustee 3 (cai): its elements are cut short",
        "lure": "a shuffle that is false",
        "again": "(cai): that trustee has shuffled this list before",
        "unmixed": "(cai): it opens a list that too few trustees have shuffled",
    }
    assert mixed.open("ben", "ann").count(left_out) == MIXED


def test_nobody_opens_before_enough_trustees_have_shuffled(mixed):
    plant(closing=cai().closing(VOTERS))
    for _ in range(2):
        assert "waiting for the shuffle of any 1 of trustee 2" in mixed.step("open", "ann")
    assert not openings()


def test_a_bad_key_share_is_pinned_on_its_dealer(club):
    club.set_up(3)
    cai().with_bad_share(load("dealing-3"), 2).save("board/dealing-3.pkx")
    club.step("setup", "ann")
    words = "the dealing of trustee 3 (cai): it holds a bad key share"
    assert words in club.step("setup", "ben", code=4)
    assert "without trustee 3 (cai)" in club.step("setup", "ann", code=4)
    assert words in club.step("cast", "dee", "--choice", "Pub", code=4)
    assert club.pkx.json("vote", "status", "--json", "board", code=4)["stage"] == "stopped"
    club.stops(words, "trustee 3 cheats")

    # Mending the dealing afterwards does not turn the blame on the one who complained.
    os.remove("board/dealing-3.pkx")
    assert "the dealing that it is about is not on the board" in club.step("setup", "cai")
    club.set_up().cast(VOTES).open("ann", "ben", "ann")
    assert club.count({"complaint-2.pkx"}) == HONEST


@pytest.mark.parametrize(
    ("link", "words"),
    [(None, "it is false: the share from trustee 1 (ann) is right"), (G, "it does not prove")],
)
def test_a_false_complaint_is_pinned_on_its_author(club, link, words):
    club.set_up(5)
    plant(complaint=cai().complaint(load("dealing-1"), link))
    club.stops(f"the complaint of trustee 3 (cai): {words}", "trustee 3 cheats")


def test_a_bad_commitment_or_dealing_is_pinned_on_its_author(club):
    club.set_up(2)
    cheat = cai()
    for post, words in [
        (cheat.commitment(3), "not an element"),  # which would raise the threshold
        (cheat.commitment(1), "cut short"),
        (replace(load("commitment-1"), author=3).signed_by("cai"), "does not prove knowledge"),
    ]:
        plant(bad=post)
        said = club.step("setup", "ann", code=4)
        assert "the commitment of trustee 3 (cai): " in said
        assert words in said
    club.stops("(cai)", "trustee 3 cheats")
    plant(bad=cheat.commitment(2), twin=cheat.commitment(2))
    club.stops("the commitment of trustee 3 (cai): it is doubled", "trustee 3 cheats")
    os.remove("board/twin")
    plant(dealing=cai().post("dealing", cai().board.key_id, bytes(64)))
    assert "the dealing of trustee 3 (cai): its list" in club.step("setup", "ann", code=4)


def test_a_trustee_confirms_one_key(club):
    club.set_up(5)
    cai().commitment(2).save("board/commitment-3.pkx")
    assert "the commitment of trustee 3 (cai): it is doubled" in club.step("setup", "ben", code=4)


def test_nothing_posted_later_changes_the_key(voted):
    cheat = cai()
    plant(
        second=cheat.commitment(2),
        complaint=cheat.complaint(load("dealing-1")),
        dealing=cheat.with_bad_share(load("dealing-3"), 1),
        confirmation=cheat.post("confirmation", bytes(32), bytes(96)),
    )
    words = "(cai): it goes against the key"
    assert voted.open("ann", "ben", "ann").count({"second": words, "complaint": words}) == HONEST
