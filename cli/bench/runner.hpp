// Times operations, and checks what they compute.
#pragma once

#include "core/cpu.hpp"

#include <cstdint>
#include <functional>
#include <string>

namespace pkx::cli {

struct Trial {
    std::function<void()> run;
    /// Whether the last run's result is right. It is called after every sample, off the clock.
    std::function<bool()> check;
    /// How many operations one run performs; times are reported for one.
    double operations = 1;
};

struct Result {
    std::string scheme;
    std::string op;
    std::size_t message_bytes = 0;
    std::size_t public_key_bytes = 0;
    std::size_t ciphertext_bytes = 0;
    std::string baseline; ///< the scheme to compare with, if any

    Backend backend = Backend::portable;
    std::size_t threads = 0;
    double median_ns = 0;
    double min_ns = 0;
    double mad_ns = 0; ///< the median absolute deviation
    std::size_t samples = 0;

    /// Tells it from the other results of a run.
    [[nodiscard]] std::string label() const;
};

class Runner {
public:
    /// `seconds` is the time to spend on each trial, which always runs at least once.
    explicit Runner(double seconds) : seconds_(seconds) {}

    /// Warms up, samples, records and returns the timings of `subject`, on the current back end and
    /// thread count. A failed check is an Error.
    Result time(Result subject, const Trial& trial);
    /// The same, for just the median in nanoseconds.
    double median_ns(const std::string& scheme, const std::string& op, const Trial& trial) {
        return time({scheme, op}, trial).median_ns;
    }

    /// For the status line.
    void expect(std::size_t trials) { expected_ = trials; }
    void announce(const std::string& activity) const;

    [[nodiscard]] const std::vector<Result>& results() const { return results_; }

private:
    double seconds_;
    std::size_t expected_ = 0;
    std::vector<Result> results_;
};

} // namespace pkx::cli
