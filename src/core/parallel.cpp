#include "core/parallel.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>

namespace pkx {
namespace {

constexpr double least_parallel_work_us = 400;

std::atomic<std::size_t> chosen_threads = 0;

} // namespace

std::size_t thread_count() {
    if (omp_in_parallel() != 0) return 1;
    const std::size_t chosen = chosen_threads;
    return chosen != 0 ? chosen : static_cast<std::size_t>(omp_get_max_threads());
}

void set_thread_count(std::size_t threads) {
    chosen_threads = threads;
}

void parallel_for(std::size_t count, Microseconds each,
                  const std::function<void(std::size_t)>& task) {
    const int threads = static_cast<int>(std::min(count, thread_count()));
    if (threads <= 1 || static_cast<double>(count) * each.count() < least_parallel_work_us) {
        for (std::size_t i = 0; i < count; ++i) task(i);
        return;
    }
    std::atomic<std::size_t> next = 0;
    std::mutex mutex;
    std::size_t first_failed = count;
    std::exception_ptr failure;
#pragma omp parallel num_threads(threads)
    for (std::size_t i = next++; i < count; i = next++) {
        try {
            task(i);
        } catch (...) {
            next = count;
            const std::scoped_lock lock(mutex);
            if (i < first_failed) {
                first_failed = i;
                failure = std::current_exception();
            }
        }
    }
    if (failure) std::rethrow_exception(failure);
}

} // namespace pkx
