// What is timed, and what comes of it.
#pragma once

#include "cli/bench/estimate.hpp"
#include "core/cpu.hpp"
#include "core/observation.hpp"
#include "core/parallel.hpp"

#include <functional>

namespace pkx::cli {

/// The most that an operation may use; by default, the current setting.
struct Setting {
    Backend backend = pkx::backend();
    std::size_t threads = thread_count();

    bool operator==(const Setting&) const = default;
};

/// Those up to the current one, which comes last.
[[nodiscard]] std::vector<Backend> allowed_backends();

struct Strength {
    unsigned bits = 0; ///< an estimate, against classical computers; zero where there is none
    bool resists_quantum = false;
};

struct Subject {
    std::string scheme;
    std::string op;
    std::size_t message_bytes = 0;
    std::size_t public_key_bytes = 0;
    std::size_t ciphertext_bytes = 0;
    Strength strength;
    std::string baseline; ///< the scheme to compare with, if any
    bool is_baseline = false;
    Setting setting;

    /// Tells it from the other subjects of a run.
    [[nodiscard]] std::string label() const;
};

struct Trial {
    std::function<void()> run;
    /// Whether the last run's result is right. It is called off the clock.
    std::function<bool()> check;
    /// How many operations one run performs; times are reported for one.
    double operations = 1;
    /// Each run is on a new thread, which has no team of helpers yet, as in a new process.
    bool is_cold = false;
};

struct Entry {
    Subject subject;
    Trial trial;
};

struct Result : Subject {
    /// All the code that ran, and the most threads that worked on one sample.
    Observation ran;
    Estimate ns;
    double min_ns = 0;
    double mad_ns = 0; ///< the samples' median absolute deviation
    std::size_t samples = 0;
};

/// "1 thread", or "2 threads".
[[nodiscard]] std::string threads_text(std::size_t threads);

} // namespace pkx::cli
