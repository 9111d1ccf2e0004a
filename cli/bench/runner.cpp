#include "cli/bench/runner.hpp"

#include "cli/bench/sample.hpp"
#include "cli/io/terminal.hpp"
#include "core/scoped_settings.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

namespace pkx::cli {
namespace {

constexpr double fewest_rounds = 21;
constexpr double most_rounds = 201;
constexpr double usual_turn_ns = 5e6;
/// Long enough that reading the clock does not show.
constexpr double shortest_sample_ns = 20'000;
constexpr double most_samples = 50'000;
constexpr double warm_up_share = 0.15;
/// How many times its budget a slow operation may take: to have a turn in every round, and to have
/// enough for a verdict.
constexpr double overrun_for_all_rounds = 10;
constexpr double overrun_for_a_verdict = 30;

/// One entry's part in a race.
class Contestant {
public:
    Contestant(const Entry& entry, double budget_ns, std::size_t rounds)
        : entry_(entry), budget_ns_(budget_ns), turn_ns_(budget_ns / static_cast<double>(rounds)) {}

    void warm_up() {
        const ScopedSettings scope = settings();
        Sample last = sample();
        // A run that uses up the budget by itself gains nothing from a warm-up, so it is the turn
        // of the first round.
        if (last.ns > budget_ns_) record({&last, 1});
        check();
        while (running_ns_ < warm_up_share * budget_ns_) last = sample();
        is_brief_ = last.ns < turn_ns_ && !entry_.trial.is_cold;
        const double sample_ns = std::max(shortest_sample_ns, budget_ns_ / most_samples);
        if (is_brief_) repeats_ = static_cast<std::size_t>(std::ceil(sample_ns / last.ns));
    }

    /// Ratios pair the rounds by number, so none may be taken twice or made up for later.
    void take_turn(std::size_t round) {
        if (rounds_.size() != round) return;
        const double overrun =
            rounds_.size() < rounds_for_a_verdict ? overrun_for_a_verdict : overrun_for_all_rounds;
        if (!rounds_.empty() && running_ns_ > overrun * budget_ns_) return;
        const ScopedSettings scope = settings();
        const double end = running_ns_ + turn_ns_;
        if (is_brief_) sample(); // the rivals have had the caches
        std::vector<Sample> turn{sample()};
        while (running_ns_ < end) turn.push_back(sample());
        record(turn);
        // Some checks cost far more than what they check.
        if (checking_ns_ < running_ns_) check();
    }

    Result finish() {
        const ScopedSettings scope = settings();
        if (!is_checked_) check();
        // Time lost by one of several threads cannot be told from time spent waiting for another.
        const bool is_inflated = entry_.subject.setting.threads > 1 &&
                                 !entry_.subject.is_baseline && 4 * crowded_turns_ > rounds_.size();
        Result result{entry_.subject, ran_, Estimate(rounds_, is_inflated),
                      std::ranges::min(times_)};
        result.samples = times_.size();
        for (double& time : times_) time = std::abs(time - result.ns.value());
        result.mad_ns = median_of(times_);
        return result;
    }

private:
    [[nodiscard]] ScopedSettings settings() const {
        return ScopedSettings(entry_.subject.setting.backend, entry_.subject.setting.threads);
    }

    Sample sample() {
        const Sample taken = take_sample(entry_.trial, repeats_);
        running_ns_ += taken.ns;
        is_checked_ = false;
        return taken;
    }

    void record(std::span<const Sample> turn) {
        std::vector<double> times;
        double total_ns = 0;
        double lost_ns = 0;
        for (const Sample& each : turn) {
            times.push_back(each.ns / static_cast<double>(repeats_) / entry_.trial.operations);
            total_ns += each.ns;
            lost_ns += each.lost_ns;
            ran_.implementations |= each.ran.implementations;
            ran_.threads = std::max(ran_.threads, each.ran.threads);
        }
        if (lost_ns > total_ns / 10) ++crowded_turns_;
        times_.insert(times_.end(), times.begin(), times.end());
        rounds_.push_back(median_of(std::move(times)));
    }

    void check() {
        const auto start = std::chrono::steady_clock::now();
        if (!entry_.trial.check()) {
            throw Error(Fault::system, entry_.subject.label() + " computed a wrong result",
                        "do not trust this build on this machine, and report it as a bug");
        }
        const std::chrono::duration<double, std::nano> time =
            std::chrono::steady_clock::now() - start;
        checking_ns_ += time.count();
        is_checked_ = true;
    }

    const Entry& entry_;
    double budget_ns_;
    double turn_ns_;
    bool is_brief_ = false;
    std::size_t repeats_ = 1;

    double running_ns_ = 0;
    double checking_ns_ = 0;
    bool is_checked_ = false;

    std::vector<double> times_;  ///< of one operation, in each sample
    std::vector<double> rounds_; ///< the median of each turn
    std::size_t crowded_turns_ = 0;
    Observation ran_;
};

} // namespace

const Estimate& Times::of(std::string_view scheme, std::string_view op, Setting setting) const {
    for (const Result& each : results) {
        if (each.scheme == scheme && each.op == op && each.setting == setting) return each.ns;
    }
    throw std::invalid_argument(std::string(scheme) + ' ' + std::string(op) + " was not timed");
}

void Runner::announce(const std::string& activity) const {
    show_status('[' + std::to_string(results_.size()) + " timed] " + activity);
}

Times Runner::race(std::span<const Entry> entries) {
    const double budget_ns = seconds_ * 1e9;
    const auto rounds =
        static_cast<std::size_t>(std::clamp(budget_ns / usual_turn_ns, fewest_rounds, most_rounds));
    std::vector<Contestant> field;
    for (const Entry& entry : entries) {
        announce(entry.subject.label());
        field.emplace_back(entry, budget_ns, rounds).warm_up();
    }
    for (std::size_t round = 0; round < rounds; ++round) {
        announce("round " + std::to_string(round + 1) + " of " + std::to_string(rounds));
        // There and back, so that none always runs before its rival.
        for (std::size_t i = 0; i < field.size(); ++i) {
            field[round % 2 == 0 ? i : field.size() - 1 - i].take_turn(round);
        }
    }
    Times times;
    for (Contestant& each : field) times.results.push_back(each.finish());
    results_.insert(results_.end(), times.results.begin(), times.results.end());
    show_status("");
    return times;
}

} // namespace pkx::cli
