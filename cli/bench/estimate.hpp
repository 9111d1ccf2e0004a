// Measured quantities with their spread, and what they say of a claim.
#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace pkx::cli {

struct Interval {
    double low = 0;
    double high = std::numeric_limits<double>::infinity();
};

enum class Outcome { holds, fails, inconclusive };

/// Fewer have no 99% confidence interval, and so settle nothing.
constexpr std::size_t rounds_for_a_verdict = 8;

[[nodiscard]] double median_of(std::vector<double> values);

/// A positive quantity that was measured once in each round of a race, or that is known exactly.
class Estimate {
public:
    Estimate(double exact = 0) : value_(exact) {}
    /// `may_be_less` says that other work has inflated it by an unknown amount.
    explicit Estimate(std::vector<double> rounds, bool may_be_less = false);

    /// The median over the rounds.
    [[nodiscard]] double value() const { return value_; }
    [[nodiscard]] std::size_t rounds() const { return rounds_.size(); }
    [[nodiscard]] bool may_be_less() const { return may_be_less_; }

    /// A 99% confidence interval of the median, which assumes no distribution. Under eight rounds
    /// there is none, and this is their whole range. It is empty without two rounds.
    [[nodiscard]] std::optional<Interval> interval() const;
    /// Whether the quantity lies within `claim`. It is inconclusive unless the whole interval, and
    /// a margin, is on one side.
    [[nodiscard]] Outcome lies_within(Interval claim) const;

    /// As in "1.94 (1.90 to 1.97)", with `suffix` after the first number.
    [[nodiscard]] std::string text(std::string_view suffix = "") const;

    [[nodiscard]] Estimate operator*(double factor) const;
    [[nodiscard]] Estimate operator/(double divisor) const { return *this * (1 / divisor); }
    /// Of two times from one race. It pairs their rounds, so that a drifting clock cancels; its
    /// value is the median of those ratios, and not the ratio of the medians.
    [[nodiscard]] Estimate operator/(const Estimate& other) const;

private:
    double value_;
    std::vector<double> rounds_;
    bool may_be_less_ = false;
    bool may_be_more_ = false;
};

/// The outcome of a claim that has two parts.
[[nodiscard]] Outcome both(Outcome first, Outcome second);

/// "holds", "does not hold" or "inconclusive".
[[nodiscard]] std::string_view outcome_text(Outcome outcome);

} // namespace pkx::cli
