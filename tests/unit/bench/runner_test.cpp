#include "cli/bench/comparison.hpp"
#include "cli/bench/runner.hpp"
#include "core/error.hpp"
#include "support/test.hpp"

#include <thread>
#include <utility>

using namespace pkx;
using namespace pkx::cli;

namespace {

Entry passing(const char* name, std::function<void()> run, Setting setting = {}) {
    return {{.scheme = name, .op = "op", .setting = setting},
            {std::move(run), [] { return true; }}};
}

} // namespace

TEST_CASE("rivals take turns, each under its own setting") {
    std::vector<std::size_t> turns;
    const auto note_turn = [&] {
        if (turns.empty() || turns.back() != thread_count()) turns.push_back(thread_count());
    };
    const Times times = Runner(0.002).race(std::array{passing("a", note_turn, {.threads = 3}),
                                                      passing("b", note_turn, {.threads = 5})});
    // A stall can cost an entry its later rounds, but until then the two alternate.
    const std::size_t rounds = std::min(times.results[0].ns.rounds(), times.results[1].ns.rounds());
    CHECK(turns.size() > rounds);
    CHECK(turns[0] == 3);
    CHECK(turns[1] == 5);
}

TEST_CASE("a slow first run is the turn of the first round, and not an extra one") {
    bool is_first = true;
    const auto slow_at_first = [&] {
        if (!std::exchange(is_first, false)) return;
        std::thread([] {
            note_thread();
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }).join();
    };
    const Times times = Runner(0.005).race(std::array{passing("a", slow_at_first)});
    CHECK(times.results[0].ns.rounds() <= 21);
}

TEST_CASE("waiting for a helper that does no work marks a result as crowded") {
    const auto wait = [] { std::this_thread::sleep_for(std::chrono::milliseconds(20)); };
    std::array entries{passing("shared", wait, {.threads = 2}),
                       passing("alone", wait, {.threads = 1}),
                       passing("baseline", wait, {.threads = 2})};
    entries[2].subject.is_baseline = true;
    const Times times = Runner(1e-9).race(entries);
    CHECK(times.results[0].ns.may_be_less());
    CHECK(!times.results[1].ns.may_be_less());
    CHECK(!times.results[2].ns.may_be_less());
}

TEST_CASE("a result names what ran, and not what was allowed") {
    const auto with_a_helper = [] {
        note_running(Implementation::gmp);
        std::thread([] { note_running(Implementation::avx2); }).join();
    };
    const Setting allowed{Backend::portable, 8};
    const Times times = Runner(1e-9).race(
        std::array{passing("two", with_a_helper, allowed), passing(
                                                               "one", [] {}, allowed)});
    CHECK(times.results[0].ran.names() == "avx2+gmp");
    CHECK(times.results[0].ran.threads == 2);
    CHECK(times.results[1].ran.names() == "portable");
    CHECK(times.results[1].ran.threads == 1);
}

TEST_CASE("a cold trial finds nothing left by an earlier run") {
    std::size_t most_runs = 0;
    Entry entry = passing("cold", [&] {
        thread_local std::size_t runs = 0;
        most_runs = std::max(most_runs, ++runs);
    });
    entry.trial.is_cold = true;
    Runner(1e-5).race({&entry, 1});
    CHECK(most_runs == 1);
}

TEST_CASE("a wrong result is never reported") {
    const Entry entry{{"broken", "op"}, {[] {}, [] { return false; }}};
    CHECK_THROWS_AS(Runner(1e-9).race({&entry, 1}), Error);
}

TEST_CASE("a change from an earlier run counts only beyond the noise") {
    const std::string report = R"({"version": 1, "results": [{"scheme": "s", "op": "op",
        "backend": "libsodium", "threads": 1, "backend_setting": "portable", "threads_setting": 2,
        "median_ns": 100, "min_ns": 90, "mad_ns": 1, "samples": 50}]})";
    MemorySource source(bytes_of(report));
    const EarlierRun earlier(source);
    const auto says = [&](double median, double mad, std::size_t samples, const char* verdict) {
        const Result now{{.scheme = "s", .op = "op", .setting = {Backend::portable, 2}},
                         {},
                         median,
                         0.9 * median,
                         mad,
                         samples};
        const Comparison comparison = earlier.compare({now}, 0.1);
        CHECK(comparison.text.find(verdict) != std::string::npos);
        return comparison.regressions;
    };
    CHECK(says(200, 1, 50, "a regression") == 1);
    CHECK(says(50, 1, 50, "faster") == 0);
    CHECK(says(105, 0, 50, "within the noise") == 0);
    CHECK(says(200, 40, 50, "within the noise") == 0);
    CHECK(says(200, 1, 2, "too few samples") == 0);
}
