// Times operations in turns, and checks what they compute.
#pragma once

#include "cli/bench/result.hpp"

#include <span>

namespace pkx::cli {

/// The results of one race.
struct Times {
    std::vector<Result> results; ///< in the order of the entries

    /// The nanoseconds of an entry.
    [[nodiscard]] const Estimate& of(std::string_view scheme, std::string_view op,
                                     Setting setting = {}) const;
};

class Runner {
public:
    /// `seconds` is the time to spend on each entry. One that is too slow for a turn in each round
    /// gets up to thirty times that, and always runs at least once.
    explicit Runner(double seconds) : seconds_(seconds) {}

    /// The entries take short turns for many rounds, each under its own setting, so that whatever
    /// disturbs one disturbs its rivals too. A failed check is an Error.
    Times race(std::span<const Entry> entries);

    /// On the status line.
    void announce(const std::string& activity) const;

    /// Of every race so far.
    [[nodiscard]] const std::vector<Result>& results() const { return results_; }

private:
    double seconds_;
    std::vector<Result> results_;
};

} // namespace pkx::cli
