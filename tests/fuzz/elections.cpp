// Elections with trustees, their posts, and states.
#include "fuzz/bodies.hpp"
#include "fuzz/fuzzer.hpp"
#include "protocols/vote/trustees/keeping.hpp"
#include "support/election.hpp"

namespace pkx::fuzz {
namespace {

using vote::Round;

/// A finished mix, in which two voters chose the second and the third option.
const test::Club& finished() {
    static const test::Club club = [] {
        Rng rng = fixed_rng();
        test::Club made(find_scheme("elgamal"), 3, 2,
                        {.threshold = 2, .quorum = 2, .is_mixed = true, .options = {"a", "b", "c"}},
                        rng, rng);
        made.set_up_all(rng);
        made.cast(0, 1, rng);
        made.cast(1, 2, rng);
        for (const std::size_t trustee : {0, 1, 0}) made.open(trustee, rng);
        return made;
    }();
    return club;
}

/// As if the first trustee, who is also a voter, had signed it on the right basis.
vote::Post adopted(const test::Club& club, const vote::Post& given) {
    vote::Post post = club.election.draft(given.round, 0);
    for (const auto& [name, honest] : club.posts) {
        if (post.round == Round::complaint && honest.round == Round::dealing &&
            honest.author == 1) {
            post.basis = honest.digest();
        }
        if (honest.round == post.round && honest.author == 0) post.basis = honest.basis;
    }
    post.elements = given.elements;
    post.proof = given.proof;
    return post;
}

void consume_post(Round round, ByteView body) {
    const test::Club& club = finished();
    const vote::Post given = vote::Post::decode(round, club.election.scheme().name(), body);
    require(std::ranges::equal(given.encode(), body));
    // Only an unfinished setup reads its posts in full.
    const bool is_setup = round < Round::encrypted_ballot;
    vote::Ledger ledger(club.election);
    ledger.add({"post", adopted(club, given)});
    for (const vote::NamedPost& each : club.posts) {
        const bool is_replaced = each.post.round == round && each.post.author == 0;
        if (!is_setup || (!is_replaced && each.post.round < Round::confirmation)) ledger.add(each);
    }
    if (is_setup) return require(audit(ledger).is_setup());

    // No post of one trustee can change the result, or stop it.
    try {
        const std::optional<vote::Result> result = count(ledger).result;
        require(result && result->answers == std::vector<std::uint64_t>{1, 2});
    } catch (const Error&) {
        require(false);
    }
}

} // namespace

void consume(ByteView input) {
    if (frame_type(input) == nullptr) return;
    MemorySource source(input);
    const StoredObject object = unchecked_frame(source);
    const std::string_view type = object.type->name;
    const ByteView body = object.body.view();
    if (type == vote::trustee_election_type) {
        vote::Ledger empty({finished().election.scheme(), body, type});
        require(audit(empty).next == Round::commitment);
    }
    if (type == vote::state_type) {
        const vote::State state = vote::State::decode(body);
        require(std::ranges::equal(state.encode(), body));
        (void)kept_posts(state, finished().election);
    }
    if (type == vote::bare_state_type) (void)vote::State::decode(body, type);
    if (const auto round = vote::round_of(type); round && needs_trustees(*round)) {
        consume_post(*round, body);
    }
}

} // namespace pkx::fuzz
