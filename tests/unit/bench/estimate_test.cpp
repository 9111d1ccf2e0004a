#include "cli/bench/estimate.hpp"
#include "support/test.hpp"

#include <numeric>

using namespace pkx::cli;

namespace {

std::vector<double> one_to(std::size_t count) {
    std::vector<double> values(count);
    std::iota(values.rbegin(), values.rend(), 1);
    return values;
}

Estimate steady(double value, std::size_t rounds = 21, bool may_be_less = false) {
    return Estimate(std::vector(rounds, value), may_be_less);
}

} // namespace

TEST_CASE("the interval has the ranks of the sign test at 99%") {
    for (const auto& [count, rank] :
         {std::pair(2, 1), {7, 1}, {8, 1}, {11, 1}, {12, 2}, {21, 5}, {100, 37}}) {
        const Interval interval = Estimate(one_to(count)).interval().value();
        CHECK(interval.low == rank);
        CHECK(interval.high == count + 1 - rank);
    }
    CHECK(!Estimate(one_to(1)).interval());
}

TEST_CASE("a verdict needs the whole interval on one side") {
    const Estimate five_to_seventeen(one_to(21));
    CHECK(five_to_seventeen.lies_within({4, 18}) == Outcome::holds);
    CHECK(five_to_seventeen.lies_within({18}) == Outcome::fails);
    CHECK(five_to_seventeen.lies_within({0, 4}) == Outcome::fails);
    for (const Interval covered : {Interval{6}, {16}, {0, 6}, {0, 16}, {10, 12}}) {
        CHECK(five_to_seventeen.lies_within(covered) == Outcome::inconclusive);
    }
}

TEST_CASE("a verdict needs a margin, and eight rounds") {
    CHECK(steady(1.02).lies_within({1}) == Outcome::inconclusive);
    CHECK(steady(0.98).lies_within({1}) == Outcome::inconclusive);
    CHECK(steady(1.04).lies_within({1}) == Outcome::holds);
    CHECK(steady(9, 7).lies_within({1}) == Outcome::inconclusive);
    CHECK(steady(9, 8).lies_within({1}) == Outcome::holds);
}

TEST_CASE("a ratio cancels a drift that both sides share") {
    const Estimate drifting(one_to(21));
    const Estimate ratio = drifting * 2 / drifting;
    CHECK(ratio.text("x") == "2.00x (2.00 to 2.00)");
    CHECK(ratio.lies_within({1.9, 2.1}) == Outcome::holds);
}

TEST_CASE("a ratio leaves out the rounds that only one side had") {
    const Estimate ratio = Estimate({2, 2, 2, 8, 8, 8, 8}) / steady(1, 3);
    CHECK(ratio.text("x") == "2.00x (2.00 to 2.00)");
}

TEST_CASE("a time that other work inflated settles only what a shorter one would") {
    const Estimate crowded = steady(10, 21, true);
    CHECK((steady(30) / crowded).lies_within({2}) == Outcome::holds);
    CHECK((steady(5) / crowded).lies_within({2}) == Outcome::inconclusive);
    CHECK((crowded / steady(5)).lies_within({1}) == Outcome::inconclusive);
    CHECK((crowded / steady(30)).lies_within({1}) == Outcome::fails);
}

TEST_CASE("a claim of two parts holds if both do, and fails if either does") {
    CHECK(both(Outcome::holds, Outcome::holds) == Outcome::holds);
    CHECK(both(Outcome::holds, Outcome::inconclusive) == Outcome::inconclusive);
    CHECK(both(Outcome::inconclusive, Outcome::fails) == Outcome::fails);
}
