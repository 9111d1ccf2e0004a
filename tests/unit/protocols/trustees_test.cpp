#include "protocols/proofs/range.hpp"
#include "protocols/vote/answers.hpp"
#include "support.hpp"
#include "support/election.hpp"

#include <numeric>

namespace pkx::test {
namespace {

using Numbers = std::vector<std::uint64_t>;

TEST_CASE("a range's bits spell each of its numbers, and none beyond") {
    for (const std::uint64_t largest : Numbers{1, 2, 3, 4, 5, 8, 100, (1ULL << 47) - 2}) {
        const auto range = proofs::Range::up_to(largest);
        const auto weights = range.weights();
        CHECK(std::accumulate(weights.begin(), weights.end(), std::uint64_t{0}) == largest);
        for (std::uint64_t step = 0; step <= std::min<std::uint64_t>(largest, 100); ++step) {
            for (const std::uint64_t value : {step, largest - step}) {
                const auto bits = range.bits_of(value);
                CHECK(std::ranges::max(bits) <= 1);
                CHECK(std::inner_product(bits.begin(), bits.end(), weights.begin(),
                                         std::uint64_t{0}) == value);
            }
        }
    }
}

TEST_CASE("an answer is an option's text, or plain digits in range") {
    Rng rng = seeded(0);
    const Scheme& group = find_scheme("elgamal");
    const Club numbers(group, 2, 1, {.threshold = 1, .quorum = 1, .largest_number = 120}, rng, rng);
    CHECK(answer_named(numbers.election, "0") == 0U);
    CHECK(answer_named(numbers.election, "0120") == 120U);
    for (const char* text : {"", "121", "-1", "1,0", "1:", "/", "yes", "18446744073709551617"}) {
        CHECK_FALSE(answer_named(numbers.election, text));
    }
    const Club options(group, 2, 1, {.threshold = 1, .quorum = 1, .options = {"1", "0"}}, rng, rng);
    CHECK(answer_named(options.election, "1") == 0U);
    CHECK(answer_named(options.election, "0") == 1U);
    CHECK_FALSE(answer_named(options.election, "01"));
}

TEST_CASE("trustees mix and open, in every group") {
    const std::string scheme = GENERATE(from_range(protocol_schemes));
    CAPTURE(scheme);
    Rng rng = seeded(1);
    Club club(find_scheme(scheme), 3, 2,
              {.threshold = 2, .quorum = 2, .is_mixed = true, .largest_number = 2}, rng, rng);
    club.set_up_all(rng);
    club.cast(0, 2, rng);
    club.cast(2, 1, rng);
    CHECK_FALSE(club.open(0, rng).is_open);
    CHECK_FALSE(club.open(1, rng).is_open);
    CHECK(club.open(0, rng).is_open);
    const vote::Result result = club.result().value();
    CHECK(result.sum == 3);
    CHECK(result.answers == Numbers{1, 2});
}

TEST_CASE("any three of five trustees open, also when they work at the same time") {
    Rng rng = seeded(2);
    Club club(find_scheme("elgamal"), 5, 5,
              {.threshold = 3, .quorum = 2, .is_mixed = true, .options = {"a", "b"}}, rng, rng);
    club.set_up_all(rng);
    club.cast(1, 1, rng);
    club.cast(3, 1, rng);
    const std::vector<vote::NamedPost> voted = club.posts;
    using Trio = std::array<std::size_t, 3>;
    for (const Trio trio : {Trio{0, 1, 2}, Trio{4, 2, 1}, Trio{3, 0, 4}}) {
        club.posts = voted;
        for (std::size_t turn = 0; !club.result(); ++turn) {
            REQUIRE(turn < 5);
            // Each sees only what the others posted in earlier turns.
            const std::vector<vote::NamedPost> before = club.posts;
            std::vector<vote::NamedPost> after;
            for (const std::size_t trustee : trio) {
                club.posts = before;
                club.open(trustee, rng);
                after.insert(after.end(), club.posts.begin() + std::ssize(before),
                             club.posts.end());
            }
            club.posts = before;
            club.posts.insert(club.posts.end(), after.begin(), after.end());
        }
        CHECK(club.result()->counts == Numbers{0, 2});
    }
}

} // namespace
} // namespace pkx::test
