// An ordinary parallel region ends in a barrier, where the caller waits even for a thread that the
// system has yet to run; on a busy machine that turns microseconds into milliseconds. So the
// OpenMP team lives apart, in one long region, and helps with whatever the caller has not yet done.
#include "core/parallel.hpp"

#include <omp.h>
#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>

namespace pkx {
namespace {

using Clock = std::chrono::steady_clock;
using Task = std::function<void(std::size_t)>;

/// Less work than this is not worth passing even to a helper that is awake.
constexpr double least_shared_work_us = 15;
/// Helpers are woken only for this much work, in one call or in a run of calls.
constexpr double least_waking_work_us = 500;
/// Starting them needs more, since on a busy machine a thread also delays the process's exit.
constexpr double least_starting_work_us = 2000;
/// How long a thread stays awake with nothing to do. A longer gap between calls ends a run.
constexpr std::chrono::microseconds patience{200};

std::atomic<std::size_t> chosen_threads = 0;
thread_local bool inside_task = false;

/// Whether `ready` came true in time. Yielding leaves a shared core to whoever has work, and
/// makes it unlikely that a helper loses its core in the middle of a short task.
template <class Condition>
bool poll(const Condition& ready) {
    for (const auto deadline = Clock::now() + patience; !ready(); std::this_thread::yield()) {
        if (Clock::now() > deadline) return false;
    }
    return true;
}

/// The system often queues a new thread behind its busy creator, for milliseconds. This moves it to
/// another core, and then leaves it free to move again. It is only a hint, so failure is ignored.
void move_elsewhere(std::thread& thread) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
    cpu_set_t others = allowed;
    CPU_CLR(sched_getcpu(), &others);
    pthread_setaffinity_np(thread.native_handle(), sizeof others, &others);
    pthread_setaffinity_np(thread.native_handle(), sizeof allowed, &allowed);
}

/// One call's tasks, and the failure among them to report.
class Job {
public:
    Job(std::size_t count, const Task& task) : count_(count), task_(task), first_failed_(count) {}

    [[nodiscard]] std::size_t count() const { return count_; }

    void run(std::size_t index) {
        if (index > first_failed_) return;
        try {
            task_(index);
        } catch (...) {
            const std::scoped_lock lock(mutex_);
            if (index > first_failed_) return;
            first_failed_ = index;
            failure_ = std::current_exception();
        }
    }

    void rethrow_failure() const {
        if (failure_) std::rethrow_exception(failure_);
    }

private:
    std::size_t count_;
    const Task& task_;
    std::mutex mutex_;
    std::atomic<std::size_t> first_failed_;
    std::exception_ptr failure_;
};

/// It serves one caller at a time.
class Team {
public:
    /// Never destroyed, since its threads may still be waiting in it when the process exits.
    static Team& instance() {
        static Team& team = *new Team;
        return team;
    }

    /// False, with nothing done, if another thread is using the team.
    bool run(Job& job, std::size_t helpers, double work_us) {
        const std::unique_lock turn(turn_, std::try_to_lock);
        if (!turn) return false;
        job_ = &job;
        wanted_ = helpers;
        unfinished_ = job.count();
        unclaimed_ = job.count();

        if (Clock::now() - last_finish_ > patience) unaided_work_us_ = 0;
        unaided_work_us_ += work_us;
        if (unaided_work_us_ >= (started_ == 0 ? least_starting_work_us : least_waking_work_us)) {
            unaided_work_us_ = 0;
            summon(helpers);
        }

        inside_task = true;
        work();
        inside_task = false;
        const auto finished = [&] { return unfinished_ == 0; };
        if (!poll(finished)) {
            std::unique_lock lock(mutex_);
            job_finished_.wait(lock, finished);
        }
        last_finish_ = Clock::now();
        return true;
    }

private:
    void summon(std::size_t helpers) {
        notify(work_offered_);
        if (started_ >= helpers) return;
        try {
            std::thread host(
                [this, first = started_, count = static_cast<int>(helpers - started_)] {
#pragma omp parallel num_threads(count)
                    help(first + static_cast<std::size_t>(omp_get_thread_num()));
                });
            move_elsewhere(host);
            host.detach();
            started_ = helpers;
        } catch (const std::system_error&) {
            return; // the caller can do everything alone
        }
    }

    /// Passing through the mutex ensures that a waiter has either seen the news or begun to wait.
    void notify(std::condition_variable& waiters) {
        { const std::scoped_lock lock(mutex_); }
        waiters.notify_all();
    }

    [[noreturn]] void help(std::size_t rank) {
        inside_task = true;
        const auto needed = [&] { return unclaimed_ != 0 && rank < wanted_; };
        for (;;) {
            if (!poll(needed)) {
                std::unique_lock lock(mutex_);
                if (!needed()) work_offered_.wait(lock);
            } else if (work()) {
                notify(job_finished_);
            }
        }
    }

    /// Runs tasks until none is left, and says whether that finished the job. A claim keeps the
    /// job alive, so a thread touches the job only while it holds one.
    bool work() {
        std::size_t done = 0;
        for (std::size_t left = unclaimed_; left != 0;) {
            if (!unclaimed_.compare_exchange_weak(left, left - 1)) continue;
            job_->run(job_->count() - left);
            ++done;
            left = unclaimed_;
        }
        return done != 0 && (unfinished_ -= done) == 0;
    }

    std::atomic<std::size_t> unclaimed_ = 0;
    std::atomic<std::size_t> unfinished_ = 0;
    std::atomic<std::size_t> wanted_ = 0;
    Job* job_ = nullptr;

    std::mutex mutex_;
    std::condition_variable work_offered_;
    std::condition_variable job_finished_;

    // These belong to the caller whose turn it is.
    std::mutex turn_;
    std::size_t started_ = 0;
    double unaided_work_us_ = 0;
    Clock::time_point last_finish_;
};

} // namespace

std::size_t thread_count() {
    if (inside_task) return 1;
    const std::size_t chosen = chosen_threads;
    return chosen != 0 ? chosen : static_cast<std::size_t>(omp_get_max_threads());
}

void set_thread_count(std::size_t threads) {
    chosen_threads = threads;
}

void parallel_for(std::size_t count, Microseconds each, const Task& task) {
    const std::size_t threads = std::min(count, thread_count());
    const double work_us = static_cast<double>(count) * each.count();
    if (threads > 1 && work_us >= least_shared_work_us) {
        Job job(count, task);
        if (Team::instance().run(job, threads - 1, work_us)) return job.rethrow_failure();
    }
    for (std::size_t i = 0; i < count; ++i) task(i);
}

} // namespace pkx
