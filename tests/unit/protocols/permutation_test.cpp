#include "protocols/proofs/permutation.hpp"
#include "support/test.hpp"

#include <map>
#include <numeric>

namespace pkx::test {
namespace {

/// Shuffles numbered items of an awkward size, and returns their numbers if it can also put them
/// back.
std::vector<std::uint32_t> shuffled(std::size_t count, Rng& rng) {
    using Half = std::array<std::uint32_t, 5>;
    std::vector<std::array<Half, 2>> memory(count);
    std::vector<proofs::Movable> items;
    for (std::uint32_t i = 0; i < count; ++i) {
        memory[i][0].fill(i);
        memory[i][1].fill(~i);
        items.push_back({mutable_bytes_of(memory[i][0]), mutable_bytes_of(memory[i][1])});
    }
    const proofs::Permutation permutation(count, rng);
    permutation.apply(items);
    std::vector<std::uint32_t> order;
    for (const auto& [d, e] : memory) {
        const bool is_whole = std::ranges::count(d, d[0]) == 5 && std::ranges::count(e, ~d[0]) == 5;
        order.push_back(is_whole ? d[0] : UINT32_MAX);
    }
    permutation.undo(items);
    for (std::uint32_t i = 0; i < count; ++i) {
        if (memory[i][0][4] != i || memory[i][1][4] != ~i) return {};
    }
    return order;
}

TEST_CASE("the shuffle is the order that sorts its tags") {
    const std::size_t count = GENERATE(1, 2, 3, 7, 64, 255, 256, 257, 513, 1000, 4096, 9001);
    CAPTURE(count);
    std::vector<std::array<std::uint64_t, 2>> tags(count);
    seeded(count).fill(mutable_bytes_of(tags));
    std::vector<std::uint32_t> expected(count);
    std::iota(expected.begin(), expected.end(), 0);
    std::ranges::sort(expected, [&](auto a, auto b) { return tags[a] < tags[b]; });

    Rng rng = seeded(count);
    CHECK((shuffled(count, rng) == expected));
}

TEST_CASE("every order of three items is equally likely") {
    Rng rng = seeded(1);
    std::map<std::vector<std::uint32_t>, int> seen;
    for (int i = 0; i < 6000; ++i) ++seen[shuffled(3, rng)];
    REQUIRE(seen.size() == 6);
    for (const auto& order : seen) CHECK(std::abs(order.second - 1000) < 120); // four deviations
}

} // namespace
} // namespace pkx::test
