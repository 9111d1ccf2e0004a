#include "cli/bench/estimate.hpp"

#include "cli/io/table.hpp"

#include <algorithm>
#include <cmath>

namespace pkx::cli {
namespace {

constexpr double chance_of_each_tail = 0.005;
/// For what one run cannot see, since it holds them fixed: its keys, and the layout of its memory.
constexpr double margin_between_runs = 1.03;

/// The greatest k for which the true median lies between the k-th least and the k-th greatest of
/// `count` values, with the confidence above; zero if there is none. This is the sign test.
std::size_t confident_rank(std::size_t count) {
    double chance = std::pow(0.5, static_cast<double>(count));
    std::size_t rank = 0;
    for (double tail = chance; tail <= chance_of_each_tail; tail += chance) {
        chance *= static_cast<double>(count - rank) / static_cast<double>(rank + 1);
        ++rank;
    }
    return rank;
}

} // namespace

double median_of(std::vector<double> values) {
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

Estimate::Estimate(std::vector<double> rounds, bool may_be_less)
    : value_(median_of(rounds)), rounds_(std::move(rounds)), may_be_less_(may_be_less) {}

std::optional<Interval> Estimate::interval() const {
    if (rounds() < 2) return std::nullopt;
    std::vector<double> sorted = rounds_;
    std::ranges::sort(sorted);
    const std::size_t rank = std::max<std::size_t>(confident_rank(rounds()), 1);
    return Interval{sorted[rank - 1], sorted[rounds() - rank]};
}

Outcome Estimate::lies_within(Interval claim) const {
    const std::optional<Interval> measured = interval();
    if (!measured || rounds() < rounds_for_a_verdict) return Outcome::inconclusive;
    Interval possible;
    if (!may_be_less_) possible.low = measured->low / margin_between_runs;
    if (!may_be_more_) possible.high = measured->high * margin_between_runs;
    if (claim.low <= possible.low && possible.high <= claim.high) return Outcome::holds;
    if (possible.high < claim.low || claim.high < possible.low) return Outcome::fails;
    return Outcome::inconclusive;
}

std::string Estimate::text(std::string_view suffix) const {
    const std::string number = number_text(value_).append(suffix);
    const std::optional<Interval> spread = interval();
    if (!spread) return number + (rounds() == 1 ? " (one round)" : "");
    return number + " (" + number_text(spread->low) + " to " + number_text(spread->high) + ')';
}

Estimate Estimate::operator*(double factor) const {
    Estimate product = *this;
    product.value_ *= factor;
    for (double& round : product.rounds_) round *= factor;
    return product;
}

Estimate Estimate::operator/(const Estimate& other) const {
    Estimate ratio(value_ / other.value_);
    for (std::size_t i = 0; i < std::min(rounds(), other.rounds()); ++i) {
        ratio.rounds_.push_back(rounds_[i] / other.rounds_[i]);
    }
    if (ratio.rounds() != 0) ratio.value_ = median_of(ratio.rounds_);
    ratio.may_be_less_ = may_be_less_ || other.may_be_more_;
    ratio.may_be_more_ = may_be_more_ || other.may_be_less_;
    return ratio;
}

Outcome both(Outcome first, Outcome second) {
    if (first == Outcome::fails || second == Outcome::fails) return Outcome::fails;
    return first == second ? first : Outcome::inconclusive;
}

std::string_view outcome_text(Outcome outcome) {
    if (outcome == Outcome::inconclusive) return "inconclusive";
    return outcome == Outcome::holds ? "holds" : "does not hold";
}

} // namespace pkx::cli
