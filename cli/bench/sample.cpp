#include "cli/bench/sample.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <ctime>
#include <future>

namespace pkx::cli {
namespace {

double nanoseconds_on(clockid_t clock, const timespec& since) {
    timespec now{};
    clock_gettime(clock, &now);
    return 1e9 * static_cast<double>(now.tv_sec - since.tv_sec) +
           static_cast<double>(now.tv_nsec - since.tv_nsec);
}

long preemptions() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_nivcsw;
}

Sample sample_on_this_thread(const Trial& trial, std::size_t repeats) {
    take_observation();
    note_thread();
    const long preempted = preemptions();
    timespec running_since{};
    timespec start{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &running_since);
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (std::size_t i = 0; i < repeats; ++i) trial.run();
    Sample sample{nanoseconds_on(CLOCK_MONOTONIC, start)};
    const double running = nanoseconds_on(CLOCK_THREAD_CPUTIME_ID, running_since);
    const bool was_preempted = preemptions() != preempted;
    sample.ran = take_observation();
    const bool was_alone = sample.ran.threads == 1;
    if ((was_preempted || was_alone) && running > 0) {
        sample.lost_ns = std::max(sample.ns - running, 0.0);
    }
    if (was_preempted && was_alone) sample.ns -= sample.lost_ns;
    sample.ns = std::max(sample.ns, 1.0); // on a coarse clock
    return sample;
}

} // namespace

Sample take_sample(const Trial& trial, std::size_t repeats) {
    if (!trial.is_cold) return sample_on_this_thread(trial, repeats);
    return std::async(std::launch::async, sample_on_this_thread, std::cref(trial), repeats).get();
}

} // namespace pkx::cli
