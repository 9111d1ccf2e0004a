#include "cli/bench/runner.hpp"

#include "cli/io/terminal.hpp"
#include "core/parallel.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

namespace pkx::cli {
namespace {

using Clock = std::chrono::steady_clock;

// Long enough that reading the clock does not show.
constexpr double shortest_sample_ns = 20'000;
constexpr double warm_up_share = 0.15;

double nanoseconds_since(Clock::time_point start) {
    return std::chrono::duration<double, std::nano>(Clock::now() - start).count();
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

/// The time of one run, from `repeats` in a row.
double sample(const Result& subject, const Trial& trial, std::size_t repeats) {
    const Clock::time_point start = Clock::now();
    for (std::size_t i = 0; i < repeats; ++i) trial.run();
    const double elapsed = nanoseconds_since(start);
    if (!trial.check()) {
        throw Error(Fault::system, subject.label() + " computed a wrong result",
                    "do not trust this build on this machine, and report it as a bug");
    }
    return elapsed / static_cast<double>(repeats);
}

} // namespace

std::string Result::label() const {
    return scheme + ' ' + op +
           (message_bytes != 0 ? " of " + std::to_string(message_bytes) + " bytes" : "") + " (" +
           std::string(name_of(backend)) + ", " + std::to_string(threads) +
           (threads == 1 ? " thread)" : " threads)");
}

void Runner::announce(const std::string& activity) const {
    const std::string total = expected_ != 0 ? '/' + std::to_string(expected_) : "";
    show_status('[' + std::to_string(results_.size() + 1) + total + "] " + activity);
}

Result Runner::time(Result subject, const Trial& trial) {
    subject.backend = backend();
    subject.threads = thread_count();
    announce(subject.label());

    const double budget = seconds_ * 1e9;
    const Clock::time_point start = Clock::now();
    double warm = sample(subject, trial, 1);
    // A run that uses up the budget by itself gains nothing from a warm-up, and is the one sample.
    std::vector<double> times;
    if (warm > budget) times.push_back(warm / trial.operations);
    while (nanoseconds_since(start) < warm_up_share * budget) warm = sample(subject, trial, 1);
    const auto repeats = static_cast<std::size_t>(std::ceil(shortest_sample_ns / (warm + 1)));
    while (times.empty() || nanoseconds_since(start) < budget) {
        times.push_back(sample(subject, trial, repeats) / trial.operations);
    }

    subject.samples = times.size();
    subject.min_ns = std::ranges::min(times);
    subject.median_ns = median(times);
    for (double& time : times) time = std::abs(time - subject.median_ns);
    subject.mad_ns = median(times);
    show_status("");
    return results_.emplace_back(std::move(subject));
}

} // namespace pkx::cli
