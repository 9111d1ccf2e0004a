#include "core/parallel.hpp"

#include "core/observation.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace pkx {
namespace {

/// Less work than this is not worth sharing, even with a team that is already there.
constexpr double least_shared_work_us = 15;
/// A team is started only once this much work has come along, in one loop or in many.
constexpr double least_starting_work_us = 2000;

std::atomic<std::size_t> chosen_threads = 0;

/// By default an idle libgomp thread spins for milliseconds, on a core that the I/O threads or
/// another process may need. This shortens that to under one, which still spans the gaps between
/// one operation's loops. It runs before a statically linked libgomp reads its settings; a shared
/// one has read them already.
[[gnu::constructor(101)]] void shorten_idle_spinning() {
    if (std::getenv("OMP_WAIT_POLICY") == nullptr) setenv("GOMP_SPINCOUNT", "40000", 0);
}

/// How many more threads, up to `wanted`, the system lets this process have at once.
std::size_t count_spare_threads(std::size_t wanted) {
    std::vector<std::thread> threads;
    threads.reserve(wanted);
    std::mutex gate;
    try {
        const std::scoped_lock closed(gate);
        while (threads.size() < wanted) {
            threads.emplace_back([&] { const std::scoped_lock pass(gate); });
        }
    } catch (const std::system_error&) {
        wanted = threads.size();
    }
    for (std::thread& thread : threads) thread.join();
    return wanted;
}

/// Chooses the number of threads for each of one caller's loops. OpenMP ends the process if the
/// system refuses it a thread, so a team grows only into room that was just seen to be there.
class TeamSize {
public:
    int for_loop(std::size_t tasks, std::size_t most_threads, double work_us) {
        work_seen_us_ += work_us;
        const std::size_t useful = std::min(tasks, most_threads);
        if (useful > size_ && !refused_ && work_seen_us_ >= least_starting_work_us) {
            grow_by(useful - size_);
        }
        // A loop of few tasks keeps the whole team, since libgomp ends the threads left out.
        size_ = std::min(size_, most_threads);
        return static_cast<int>(size_);
    }

private:
    /// Takes half of the room at most: a joined thread counts against the limit a moment longer,
    /// and the I/O threads and other processes draw on the same limit.
    void grow_by(std::size_t wanted) {
        const std::size_t granted = count_spare_threads(2 * wanted) / 2;
        refused_ = granted < wanted;
        size_ += granted;
    }

    std::size_t size_ = 1;
    double work_seen_us_ = 0;
    bool refused_ = false;
};

thread_local TeamSize team_size;

} // namespace

std::size_t thread_count() {
    if (omp_get_level() > 0) return 1;
    const std::size_t chosen = chosen_threads;
    return chosen != 0 ? chosen : static_cast<std::size_t>(omp_get_max_threads());
}

void set_thread_count(std::size_t threads) {
    chosen_threads = threads;
}

void parallel_for(std::size_t count, Microseconds each,
                  const std::function<void(std::size_t)>& task) {
    const double work_us = static_cast<double>(count) * each.count();
    const std::size_t threads = thread_count();
    if (count < 2 || threads < 2 || work_us < least_shared_work_us) {
        for (std::size_t i = 0; i < count; ++i) task(i);
        return;
    }

    // No exception may leave an OpenMP loop.
    std::mutex failing;
    std::atomic<std::size_t> first_failed = count;
    std::exception_ptr failure;
#pragma omp parallel for schedule(monotonic                                                        \
                                  : dynamic)                                                       \
    num_threads(team_size.for_loop(count, threads, work_us))
    for (std::size_t i = 0; i < count; ++i) {
        if (i > first_failed) continue;
        note_thread();
        try {
            task(i);
        } catch (...) {
            const std::scoped_lock lock(failing);
            if (i < first_failed) {
                first_failed = i;
                failure = std::current_exception();
            }
        }
    }
    if (failure) std::rethrow_exception(failure);
}

} // namespace pkx
