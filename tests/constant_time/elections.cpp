// Holds elections with trustees whose keys, states, randomness and choices are marked undefined, so
// that Valgrind reports any branch or address that depends on them.
//
//   check_elections SCHEME     under Valgrind, for an elgamal scheme
#include "../support/election.hpp"
#include "core/library.hpp"
#include "core/parallel.hpp"
#include "protocols/vote/answers.hpp"

namespace pkx {
namespace {

test::Club secret_club(const Scheme& group, const vote::Rules& rules, Rng& secret) {
    Rng open = Rng::system();
    test::Club club(group, 2, 2, rules, open, secret);
    for (const KeyPair& pair : club.keys) ct::classify(pair.secret_key.bytes());
    return club;
}

/// One voter answers "2".
vote::Result hold(const Scheme& group, const vote::Rules& rules, Rng& rng) {
    test::Club club = secret_club(group, rules, rng);
    club.set_up_all(rng);
    const std::string choice = "2";
    ct::classify(bytes_of(choice));
    const std::uint64_t answer = answer_named(club.election, choice).value();
    club.cast(0, answer, rng);
    club.states[0].record_ballot(club.posts.back().post, club.keys[0].secret_key, answer);
    (void)club.states[0].recall_ballot(club.election, club.keys[0].secret_key, answer);
    club.open(0, rng);
    club.open(1, rng);
    club.open(0, rng);
    return club.result().value();
}

/// The second trustee deals a bad share to the first.
bool complains(const Scheme& group, const vote::Rules& rules, Rng& rng) {
    test::Club club = secret_club(group, rules, rng);
    club.set_up(0, rng);
    club.set_up(1, rng);
    vote::Post& dealing = club.posts.back().post;
    dealing.elements[0] ^= 1;
    dealing.signature = Signer(club.keys[1].secret_key).sign(dealing.digest(), rng);
    try {
        club.set_up(0, rng);
    } catch (const Error&) {
        return club.posts.back().post.round == vote::Round::complaint;
    }
    return false;
}

bool run(std::string_view scheme_name) {
    initialise_libraries();
    set_thread_count(1);
    auto seed = Rng::system().draw<Seed>();
    ct::classify(seed.view());
    Rng rng(std::move(seed));
    const Scheme& group = find_scheme(scheme_name);
    const vote::Rules sum{.threshold = 2, .quorum = 1, .largest_number = 2};
    const vote::Rules mix{.threshold = 2, .quorum = 1, .is_mixed = true, .options = {"1", "2"}};
    return hold(group, sum, rng).sum == 2 && hold(group, mix, rng).counts.at(1) == 1 &&
           complains(group, sum, rng);
}

} // namespace
} // namespace pkx

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape): a crash fails the check
    return argc == 2 && pkx::run(argv[1]) ? 0 : 1;
}
