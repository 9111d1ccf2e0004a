"""Every way to cheat in a tally is caught by pkx and by a second verifier, at the same step."""

from dataclasses import replace
from pathlib import Path

import proof_model
import pytest
from protocol_model import FROZEN, FROZEN_GROUPS, ORDER, G, product, rewrite
from support import folder_state, mode_of, read, shell, write
from tally_model import Step, Tally, fingerprint_of, public_key, total_of, u32

MIX = ("tally", "mix", "-r", "office.pub")
VERIFY = ("tally", "verify")
PEOPLE = ["ann", "ben", "eve", "one", "two"]


@pytest.fixture
def model(pkx):
    """Ann's and Ben's signed contributions, and keys for Eve and two mixers."""
    for name in ["office", *PEOPLE]:
        pkx("keygen", "-s", "elgamal" if name == "office" else "ed25519", "-o", name)
        pkx("convert", "--format", "json", "-o", f"{name}.json", f"{name}.pub")
    for name, numbers in (("ann", b"4217"), ("ben", b"5\n6")):
        pkx(
            "tally",
            "encrypt",
            "-r",
            "office.pub",
            "--sign",
            f"{name}.key",
            "-o",
            name,
            data=numbers,
        )
    return Tally(public_key("office"))


def signed_by(name):
    return f"signed by {fingerprint_of(b'ed25519', public_key(name)).hex()[:16]}"


def opened(pkx, data, key="office.key"):
    return sorted(map(int, pkx("tally", "decrypt", "-i", key, data=data).stdout.split()))


def mix(pkx, name, *inputs):
    pkx(*MIX, "--sign", f"{name}.key", "--transcript", f"{name}.t", "-o", name, *inputs)


def refused_everywhere(pkx, words, *files):
    before = folder_state()
    for command in (("tally", "add"), MIX, (*MIX, "--transcript", "unwritten"), VERIFY):
        assert pkx.refuses(4, words, *command, *files).stdout == b""
    assert folder_state() == before


def test_honest_work_passes_both_verifiers(pkx, model):
    model.save("eve", model.contribution("eve", 30))
    pkx("tally", "add", "--transcript", "sum.t", "-o", "sum", "ben")
    model.save("one.t", model.mix("one", [model.load(n) for n in ("ann", "eve", "sum.t")]))
    mix(pkx, "two", "one.t")
    assert model.first_fault("two.t") is None
    assert opened(pkx, read("two")) == [11, 30, 4217]
    assert mode_of("two.t") == 0o600

    roster = [f"--from={name}.pub" for name in PEOPLE[:3]] + ["--mixer=one.pub", "--mixer=two.pub"]
    done = pkx(*VERIFY, "-r", "office.pub", *roster, "ann", "sum.t", "one.t", "two.t", "two")
    rows = [line.split() for line in done.stdout.decode().splitlines()[1:]]
    assert [row[1] for row in rows] == [*["contribution"] * 3, "sum", "mix", "mix"]
    assert rows[-1][2:] == ["1", "3", pkx.json("inspect", "--json", "two.pub")["fingerprint"]]
    for spelling in ("json", "armor"):
        text = pkx("convert", "--format", spelling, "two.t").stdout
        assert pkx(*VERIFY, data=text).stdout == done.stdout
    pkx("keygen", "-s", "elgamal", "-o", "other")
    pkx.refuses(3, "under another key", *VERIFY, "-r", "other.pub", "two.t")
    pkx.refuses(4, "it is a tally transcript", "tally", "decrypt", "-i", "office.key", "two.t")


def test_mixers_may_pass_on_lists_and_keep_their_transcripts(pkx, model):
    mix(pkx, "one", "ann", "ben")
    mix(pkx, "two", "one")
    pkx(*VERIFY, "--mixer=one.pub", "one.t", "two.t", "two")
    assert model.first_fault("two.t") == 1
    pkx.refuses(4, "two.t, step 1 (unproved): nothing shows how", *VERIFY, "two.t", "two")
    pkx.refuses(4, "one is not the result of two.t", *VERIFY, "one.t", "two.t", "one")


def test_a_sum_of_a_victims_list_is_no_contribution(pkx, model):
    model.save("marker", model.contribution("eve", 1_000_000))
    pkx("tally", "add", "--transcript", "marked.t", "-o", "marked", "ann", "marker")
    for command in (("tally", "add"), MIX):
        pkx.refuses(2, "marked: nothing shows how", *command, "ann", "ben", "marked")
    repeat = f"ciphertext 1 of marked.t, step 1 (contribution, {signed_by('ann')}) repeats"
    pkx.refuses(4, f"{repeat} ciphertext 1 of ann", "tally", "add", "ann", "ben", "marked.t")

    # Whoever holds back the victim's own file leaves nothing to repeat.
    subtotal = "step 3 (sum): it joins several contributions before a mix"
    pkx.refuses(2, f"marked.t, {subtotal}", *MIX, "marked.t", "ben")
    mix(pkx, "one", "--allow-subtotals", "marked.t", "ben")
    assert model.first_fault("one.t") == 3
    pkx.refuses(4, f"one.t, {subtotal}", *VERIFY, "ann", "one.t")
    pkx.refuses(2, f"one.t, {subtotal}", *MIX, "one.t")
    pkx(*VERIFY, "--allow-subtotals", "one.t")
    mix(pkx, "two", "ann")
    pkx("tally", "add", "--transcript", "late.t", "two.t", "marker")
    pkx.refuses(2, "late.t, step 4 (sum): it joins several", *MIX, "late.t", "ben")

    # Nor does a mix of it hide where it came from.
    shell("pkx tally mix -r office.pub ann | pkx tally add --transcript hidden.t -o hidden")
    pkx.refuses(2, "hidden.t, step 1 (unproved): nothing", *MIX, "ann", "ben", "hidden.t")

    forged = model.contribution("eve", 1_000_000, times=model.load("ann").ciphertexts[0])
    model.save("forged", forged)
    assert model.first_fault("forged") == 1
    words = f"forged, {signed_by('eve')}: its proof of knowledge is false"
    refused_everywhere(pkx, words, "ann", "forged", "ben")
    pkx.refuses(4, words, "tally", "decrypt", "-i", "office.key", "forged")


def test_a_copy_is_refused_whoever_signs_it(pkx, model):
    write("copy", pkx("convert", "--format", "json", "ben").stdout)
    words = f"ciphertext {{0}} of copy, {signed_by('ben')} repeats ciphertext {{0}} of ben"
    done = pkx("tally", "add", "ann", "ben", "copy", code=4)
    assert any(words.format(place) in done.stderr for place in (1, 2))
    refused_everywhere(pkx, "repeats", "ann", "ann")

    model.save("stolen", model.signed(model.load("ann"), "eve"))
    model.save("unsigned", replace(model.load("ann"), signer=b"", signature=b""))
    for name, subject in (("stolen", f"stolen, {signed_by('eve')}"), ("unsigned", "unsigned")):
        assert model.first_fault(name) == 1
        refused_everywhere(pkx, f"{subject}: its proof of knowledge is false", "ann", name)

    model.save("one.t", model.mix("one", [model.load(name) for name in ("ann", "ben", "ann")]))
    assert model.first_fault("one.t") == 3
    refused_everywhere(pkx, "of one.t, step 3 (contribution", "one.t")


def test_a_contribution_counts_in_its_own_round_alone(pkx, model):
    for name, round_name in (("old", "May"), ("new", "June"), ("also", "June")):
        options = ("--round", round_name, "--sign", "eve.key", "-o", name)
        pkx("tally", "encrypt", "-r", "office.pub", *options, data=b"1")
    mix(pkx, "one", "--round", "June", "new", "also")
    assert model.first_fault("one.t") is None
    assert pkx(*VERIFY, "--round", "June", "one.t").stdout.count(b"June") == 2
    words = f"old, {signed_by('eve')}: it is of the round 'May', not of the round 'June'"
    refused_everywhere(pkx, words, "new", "old")
    refused_everywhere(pkx, words, "--round", "June", "old")
    refused_everywhere(pkx, "it is of no named round", "new", "ann")
    pkx.refuses(4, "one: nothing shows which round", *MIX, "--round", "June", "one")
    model.save("two.t", model.mix("two", [model.load("new"), model.load("old")]))
    assert model.first_fault("two.t") == 2
    refused_everywhere(pkx, "two.t, step 2 (contribution", "two.t")

    model.save("renamed", model.signed(replace(model.load("old"), round=b"June"), "eve"))
    refused_everywhere(pkx, "its proof of knowledge is false", "new", "renamed")
    pkx.refuses(2, "--round cannot be", "tally", "encrypt", "-r", "office.pub", "--round", "a\nb")


def times_g(half):
    def alter(outputs):
        first = list(outputs[0])
        first[half] = product((first[half], 1), (G, 1_000_000))
        return [tuple(first), *outputs[1:]]

    return alter


def test_each_equation_of_a_shuffle_stops_a_cheat(pkx, model):
    mix(pkx, "one", "ann", "ben")
    half = pow(2, -1, ORDER)
    blended = {
        "matrix": [{0: 2, 1: -1}, {1: 1}, {2: 1}],
        "blend": [{0: half}, {0: half, 1: 1}, {2: 1}],
    }
    cheats = {
        1: {"matrix": [{0: 2}, {1: half}, {2: 1}], "blend": [{0: half}, {1: 2}, {2: 1}]},
        2: blended,
        3: {"matrix": [{1: 1}, {0: 1}, {2: 1}], "committed": [{0: 1}, {1: 1}, {2: 1}]},
        4: {"alter": times_g(0)},
        5: {"alter": times_g(1)},
        8: blended | {"bend": True},
    }
    words = f"two.t, step 4 (mix, {signed_by('two')}): its proof of shuffle is false"
    for equation, cheat in cheats.items():
        step = model.mix("two", [model.load("one.t")], **cheat)
        claim = (model.a, step.taken(), step.ciphertexts, step.proof)
        assert proof_model.false_equations(model.context(step.signer), *claim) == [equation]
        model.save("two.t", step)
        assert model.first_fault("two.t") == 4
        refused_everywhere(pkx, words, "two.t")


def test_a_cheat_is_pinned_on_its_own_step(pkx, model):
    inputs = [model.load("ann"), model.load("ben")]
    honest = model.mix("one", inputs)
    fresh = model.contribution("eve", 9).ciphertexts
    dropped = model.signed(replace(honest, ciphertexts=honest.ciphertexts[1:]), "one")
    replaced = replace(honest, ciphertexts=fresh + honest.ciphertexts[1:])
    mixer = f"mix, {signed_by('one')}"
    for step, words in (
        (dropped, f"{mixer}): it takes 3 values and gives 2"),
        (model.signed(replace(replaced), "one"), f"{mixer}): its proof of shuffle is false"),
        (replaced, f"{mixer}): its signature is false"),
        (replace(honest, inputs=inputs[::-1]), f"{mixer}): its signature is false"),
        (model.signed(replace(honest), "eve"), f"mix, {signed_by('eve')}): its proof of shuffle"),
        (Step("sum", [total_of(honest.taken()[1:])], inputs), "sum): it is not the sum"),
    ):
        model.save("two.t", model.mix("two", [step]))
        assert model.first_fault("two.t") == 3
        refused_everywhere(pkx, f"two.t, step 3 ({words}", "two.t")


def test_a_skipped_stage_and_a_dropped_contributor_are_named(pkx, model):
    mix(pkx, "one", "ann", "ben")
    mix(pkx, "two", "ann", "ben")
    skipped = f"two.t leaves out one.t, step 3 (mix, {signed_by('one')})"
    pkx.refuses(4, skipped, *VERIFY, "one.t", "two.t")
    pkx.refuses(
        4, "no mix of all the lists is signed by one.pub", *VERIFY, "--mixer=one.pub", "two.t"
    )

    # Eve's mix of one list, or of all but a later one, hides nothing.
    mix(pkx, "eve", "ann")
    for inputs in (["eve.t", "ben"], ["ben", "eve.t"]):
        mix(pkx, "two", "--force", *inputs)
        pkx.refuses(4, "is signed by eve.pub", *VERIFY, "--mixer=eve.pub", "two.t")

    pkx.refuses(4, "eve.t leaves out ben", *VERIFY, "ben", "eve.t")
    shell("for name in ann ben; do pkx pubkey --line $name.pub; done > roster")
    pkx(*VERIFY, "--from=roster", "one.t")
    pkx.refuses(4, f"no list is {signed_by('ben')} in roster", *VERIFY, "--from=roster", "eve.t")
    roster = ("--from=ann.pub", "--from=ben.pub")
    pkx.refuses(4, "no list is signed by ben.pub", *VERIFY, *roster, "eve.t")
    for name, words in (("eve", "not signed by any"), ("ben", "a second list from ben.pub")):
        model.save("extra", model.contribution(name, 1))
        mix(pkx, "two", "--force", "one.t", "extra")
        done = pkx.refuses(4, words, *VERIFY, *roster, "two.t")
        assert f"step 4 (contribution, {signed_by(name)})" in done.stderr


def test_a_transcript_of_the_wrong_shape_is_refused(pkx, model):
    ann = model.load("ann")
    total = Step("sum", ann.ciphertexts, [ann])
    for step, words in (
        (replace(total, inputs=[]), "step 1 has the wrong inputs"),
        (replace(total, inputs=[replace(ann, inputs=[ann])]), "step 2 has the wrong inputs"),
        (replace(total, origin="product"), "of an unknown kind"),
        (replace(total, proof=b"x"), "where none belongs"),
    ):
        model.save("bad", step)
        pkx.refuses(4, words, *VERIFY, "bad")
    mix(pkx, "one", "ann", "ben")
    other = model.key[:64] + G + model.key[96:]
    for old, new, words in (
        (model.key, other, "does not hold the key"),
        (b"mix" + u32(2), b"mix" + u32(1), "do not end in one"),
        (b"mix" + u32(2), b"mix" + u32(3), "step 3 has the wrong inputs"),
    ):
        data = rewrite("tally-transcript", read("one.t"), lambda b, o=old, n=new: b.replace(o, n))
        pkx.refuses(4, words, *VERIFY, data=data)


def test_a_transcript_is_kept_apart_and_replaces_nothing(pkx, model):
    Path("link").symlink_to("ann")
    before = folder_state()
    for options, words in (
        (["--transcript", "-"], "the same place"),
        (["--transcript", "x", "-o", "./x"], "the same place"),
        (["--transcript", "ben"], "already exists"),
        (["--transcript", "link", "--force"], "also an input"),
        (["--transcript", "x", "-o", "ben"], "already exists"),
        (["--sign", "one.key"], "give --transcript"),
    ):
        pkx.refuses(2, words, *MIX, *options, "ann")
    assert folder_state() == before


@pytest.mark.parametrize("group", FROZEN_GROUPS)
def test_lists_of_release_1_open_but_never_pass_for_proved(pkx, group):
    key, old = (FROZEN / "tally" / f"{group}.{suffix}" for suffix in ("key", "tally"))
    numbers = sorted(map(int, read(FROZEN / "tally/numbers.txt").split()))
    write("office.pub", pkx("pubkey", key).stdout)
    pkx("tally", "encrypt", "-r", "office.pub", "--allow-weak", "-o", "new", data=b"3")
    assert opened(pkx, pkx(*MIX, "--allow-weak", old).stdout, key) == numbers
    pkx.refuses(2, "nothing shows how", "tally", "add", old, "new")
    joined = pkx(*MIX, "--allow-weak", "--allow-unproved", "--transcript", "t", old, "new")
    assert opened(pkx, joined.stdout, key) == sorted([3, *numbers])
    for files in ([old], ["t"]):
        pkx.refuses(4, "nothing shows how", *VERIFY, *files)
    write("joined", joined.stdout)
    for files in ([old, old], ["t", "joined"]):
        pkx.refuses(4, "repeats", "tally", "add", "--allow-unproved", *files)


@pytest.mark.parametrize("group", FROZEN_GROUPS)
def test_frozen_transcripts_verify(pkx, group):
    stem = FROZEN / "tally" / group
    pkx(
        *VERIFY,
        "--mixer",
        FROZEN / "files/ed25519.pub",
        f"{stem}.contribution",
        f"{stem}.transcript",
    )
    assert opened(pkx, read(f"{stem}.contribution"), f"{stem}.key") == [7, 11]
    assert opened(pkx, pkx("tally", "add", f"{stem}.transcript").stdout, f"{stem}.key") == [118]
