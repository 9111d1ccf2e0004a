// Section 4: how decryption speeds up with the number of digits, t, and of threads.
#include "cli/bench/cases.hpp"
#include "cli/bench/papers/papers.hpp"
#include "cli/io/table.hpp"
#include "schemes/registry.hpp"

namespace pkx::cli {
namespace {

constexpr std::array<std::size_t, 4> digit_counts{1, 2, 4, 8};
/// Table 3: the speed-up over CRT-RSA with t digits on t cores.
constexpr std::array<std::pair<std::size_t, double>, 2> published{{{2, 1.86}, {4, 3.56}}};

/// Past two threads for each digit, more have nothing to do.
std::vector<std::size_t> thread_counts() {
    std::vector<std::size_t> counts;
    const std::size_t most = std::min(thread_count(), 2 * digit_counts.back());
    for (std::size_t threads = 1; threads < most; threads *= 2) counts.push_back(threads);
    counts.push_back(most);
    return counts;
}

/// The portable back end shows what the digits give without SIMD lanes.
std::vector<Backend> backends() {
    if (backend() == Backend::portable) return {backend()};
    return {backend(), Backend::portable};
}

std::vector<Setting> settings() {
    std::vector<Setting> all;
    for (const Backend each : backends()) {
        for (const std::size_t threads : thread_counts()) all.push_back({each, threads});
    }
    return all;
}

/// Every decapsulation at one size of modulus, timed in one race.
class Decapsulations {
public:
    Decapsulations(Runner& runner, std::size_t bits) : size_(std::to_string(bits)) {
        runner.announce(scheme(1) + ": making keys");
        const ByteView primes = bench_keys(find_scheme(scheme(1))).secret_key.bytes();
        std::vector<Entry> entries{entry_of("openssl-rsa:" + size_, "decap", {backend(), 1})};
        for (const std::size_t digits : digit_counts) {
            offer_bench_keys(complete_keys(find_scheme(scheme(digits)), to_secret_bytes(primes)));
            for (const Setting& setting : settings()) {
                entries.push_back(entry_of(scheme(digits), "decap", setting));
            }
        }
        times_ = runner.race(entries);
    }

    [[nodiscard]] Estimate over_rsa(std::size_t digits, Setting setting) const {
        return times_.results.front().ns / time(digits, setting);
    }
    [[nodiscard]] Estimate over_plain(std::size_t digits, Setting setting) const {
        return time(1, {setting.backend, 1}) / time(digits, setting);
    }

private:
    [[nodiscard]] std::string scheme(std::size_t digits) const {
        return "hashed-elgamal:" + size_ + 'x' + std::to_string(digits);
    }
    [[nodiscard]] const Estimate& time(std::size_t digits, Setting setting) const {
        return times_.of(scheme(digits), "decap", setting);
    }

    std::string size_;
    Times times_;
};

void add_figures(const Decapsulations& times, const std::string& size, PaperReport& report) {
    Figure over_rsa{"Decryption against OpenSSL's RSA, at " + size + " bits (Table 3)",
                    "times the speed", "digits, t"};
    Figure over_plain{"Decryption against t = 1 on one thread, at " + size + " bits (Table 2)",
                      "times the speed", "digits, t"};
    for (const Setting& setting : settings()) {
        const std::string series =
            std::string(name_of(setting.backend)) + ", " + threads_text(setting.threads);
        for (const std::size_t digits : digit_counts) {
            const auto x = static_cast<double>(digits);
            over_rsa.points.push_back({series, times.over_rsa(digits, setting), {}, x});
            over_plain.points.push_back({series, times.over_plain(digits, setting), {}, x});
        }
    }
    for (const std::size_t digits : digit_counts) {
        const auto x = static_cast<double>(digits);
        over_plain.points.push_back({"in theory, t cores", {}, x, x});
    }
    for (const auto& [digits, speed_up] : published) {
        over_rsa.points.push_back({"t cores", {}, speed_up, static_cast<double>(digits)});
    }
    report.figures.insert(report.figures.end(), {over_rsa, over_plain});
}

void add_findings(const Decapsulations& times, const std::string& size, PaperReport& report) {
    for (const auto& [digits, speed_up] : published) {
        const std::size_t threads = std::min(digits, thread_counts().back());
        for (const Backend each : backends()) {
            const Estimate ours = times.over_rsa(digits, {each, threads});
            report.judge(size + "-bit decryption with t = " + std::to_string(digits) + " on " +
                             threads_text(threads) + " of " + std::string(name_of(each)) +
                             " reaches " + number_text(speed_up) + " times RSA's speed",
                         ours.lies_within({speed_up}), ours.text() + " times");
        }
    }
    const std::size_t most = digit_counts.back();
    report.findings.push_back(
        "At " + size + " bits, t = " + std::to_string(most) + " is " +
        times.over_plain(most, {backend(), 1}).text() +
        " times as fast as t = 1 with no second thread, since the digits share their squarings.");
}

} // namespace

PaperReport hashed_elgamal_paper(Runner& runner, Coverage coverage) {
    constexpr std::array<std::size_t, 2> sizes{2048, 3072};
    PaperReport report{
        "Kim, Ji, Jong, Kim and Kim, \"Possibility of decryption speed-up by parallel "
        "processing in CCA secure hashed ElGamal\" (OpenSSL, on a 3.6 GHz Core i7-7700)"};
    for (const std::size_t bits : std::span(sizes).first(coverage == Coverage::whole ? 2 : 1)) {
        const Decapsulations times(runner, bits);
        add_figures(times, std::to_string(bits), report);
        add_findings(times, std::to_string(bits), report);
    }
    if (thread_count() < digit_counts.back()) {
        report.findings.push_back("The paper's speed-up of about t needs t cores; this run had " +
                                  threads_text(thread_count()) + '.');
    }
    report.findings.emplace_back("The two published ratios are those in the paper's text, which "
                                 "gives them no size. It leaves out hashing and takes the two "
                                 "primes in turn; pkx's times include hashing, and its first "
                                 "two threads take a prime each.");
    report.findings.emplace_back(
        "RSA runs on one thread, with the best instructions that OpenSSL "
        "finds, whatever pkx's back end. Both keys are loaded beforehand.");
    return report;
}

} // namespace pkx::cli
