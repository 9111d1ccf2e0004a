// The only use of OpenMP.
#pragma once

#include <cstddef>
#include <functional>

namespace pkx {

/// A rough, public estimate of how long one task takes.
class Microseconds {
public:
    explicit constexpr Microseconds(double count) : count_(count) {}
    [[nodiscard]] constexpr double count() const { return count_; }

private:
    double count_;
};

/// The most threads that a parallel_for called from here would use: one inside another's task.
[[nodiscard]] std::size_t thread_count();
void set_thread_count(std::size_t threads);

/// Runs task(0) to task(count - 1), in any order and on any number of threads. Work too small to
/// repay a second thread stays on the caller's. If tasks throw, those not yet begun are skipped
/// and the exception of the lowest index is rethrown.
///
/// Tasks begin in order of index, and the caller takes every one that no other thread has begun.
/// So a task may wait for one that is under way, but never for one to begin.
void parallel_for(std::size_t count, Microseconds each,
                  const std::function<void(std::size_t)>& task);

} // namespace pkx
