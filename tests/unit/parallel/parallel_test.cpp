#include "support/test.hpp"

#include <atomic>
#include <chrono>
#include <mutex>
#include <set>
#include <thread>

namespace pkx::test {
namespace {

constexpr Microseconds long_task(1e6);

/// False only after a wait so long that the condition will never hold.
bool eventually(const std::function<bool()>& condition) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(20);
    while (!condition() && std::chrono::steady_clock::now() < deadline) {
        std::this_thread::sleep_for(std::chrono::microseconds(50));
    }
    return condition();
}

/// The threads that run `count` tasks, each of which lasts until all have begun.
std::set<pthread_t> gather(std::size_t count) {
    std::vector<pthread_t> threads(count);
    std::atomic<std::size_t> begun = 0;
    parallel_for(count, long_task, [&](std::size_t i) {
        threads[i] = pthread_self();
        ++begun;
        eventually([&] { return begun == count; });
    });
    return {threads.begin(), threads.end()};
}

bool runs_each_once(std::size_t count, Microseconds each) {
    std::vector<int> runs(count);
    parallel_for(count, each, [&](std::size_t i) { ++runs[i]; });
    return runs == std::vector(count, 1);
}

} // namespace

TEST_CASE("every task runs once, through many calls and changes of thread count") {
    for (const std::size_t threads : {1, 2, 5, 3}) {
        const ScopedSettings scope(backend(), threads);
        bool all = true;
        for (std::size_t call = 0; call < 3000; ++call) {
            all &= runs_each_once(call % 23, Microseconds(call % 3 == 0 ? 1 : 100));
        }
        CHECK(all);
    }
}

TEST_CASE("long tasks get as many threads as were chosen, and no more") {
    for (const std::size_t threads : {4, 2}) {
        const ScopedSettings scope(backend(), threads);
        CHECK(gather(threads).size() == threads);
        std::mutex mutex;
        std::set<pthread_t> seen;
        parallel_for(100, long_task, [&](std::size_t) {
            std::this_thread::sleep_for(std::chrono::microseconds(100));
            const std::scoped_lock lock(mutex);
            seen.insert(pthread_self());
        });
        CHECK(seen.size() <= threads);
    }
}

TEST_CASE("a little work stays on the caller's thread") {
    const ScopedSettings scope(backend(), 2);
    bool stayed = true;
    // A new thread has no team yet.
    std::thread([&] {
        const std::thread::id caller = std::this_thread::get_id();
        parallel_for(4, Microseconds(100), [&](std::size_t) {
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
            if (std::this_thread::get_id() != caller) stayed = false;
        });
    }).join();
    CHECK(stayed);
}

TEST_CASE("the failure of the lowest index is the one rethrown, and later tasks are skipped") {
    const ScopedSettings scope(backend(), 2);
    std::atomic<std::size_t> begun = 0;
    std::atomic<bool> second_failed = false;
    CHECK(fault_of([&] {
              parallel_for(100, long_task, [&](std::size_t i) {
                  ++begun;
                  if (i == 1) second_failed = true;
                  eventually([&] { return second_failed.load(); });
                  throw Error(i == 0 ? Fault::usage : Fault::system, "", "");
              });
          }) == Fault::usage);
    CHECK(begun == 2);
    CHECK(thread_count() == 2);
}

TEST_CASE("calls may nest, and may come from several threads") {
    const ScopedSettings scope(backend(), 2);
    std::atomic<bool> all = true;
    const auto call = [&] {
        for (int i = 0; i < 300; ++i) {
            parallel_for(4, long_task, [&](std::size_t) {
                if (!runs_each_once(3, long_task)) all = false;
            });
        }
    };
    std::thread other(call);
    call();
    other.join();
    CHECK(all);
    std::array<std::size_t, 2> inner{};
    parallel_for(2, long_task, [&](std::size_t i) { inner[i] = thread_count(); });
    CHECK(inner == std::array<std::size_t, 2>{1, 1});
}

} // namespace pkx::test
