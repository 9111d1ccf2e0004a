// Section 4: how decryption speeds up with the number of digits, t, and of threads.
#include "cli/bench/cases.hpp"
#include "cli/bench/papers/papers.hpp"
#include "cli/io/table.hpp"
#include "core/scoped_settings.hpp"

#include <map>

namespace pkx::cli {
namespace {

constexpr std::array<std::size_t, 4> digit_counts{1, 2, 4, 8};
/// Table 3: the speed-up over CRT-RSA with t digits on t cores.
constexpr std::array<std::pair<std::size_t, double>, 2> published{{{2, 1.86}, {4, 3.56}}};

/// The nanoseconds of one decapsulation, by back end, threads and digits.
using Times = std::map<std::tuple<Backend, std::size_t, std::size_t>, double>;

std::string threads_text(std::size_t threads) {
    return std::to_string(threads) + (threads == 1 ? " thread" : " threads");
}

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
    if (!use_ifma()) return {backend()};
    return {backend(), Backend::portable};
}

Times time_decapsulations(Runner& runner, std::size_t bits) {
    Times times;
    for (const std::size_t digits : digit_counts) {
        const std::string scheme =
            "hashed-elgamal:" + std::to_string(bits) + 'x' + std::to_string(digits);
        runner.announce(scheme + ": making keys");
        const Trial trial = trial_of(scheme, "decap");
        for (const Backend each : backends()) {
            for (const std::size_t threads : thread_counts()) {
                const ScopedSettings settings(each, threads);
                times[{each, threads, digits}] = runner.median_ns(scheme, "decap", trial);
            }
        }
    }
    return times;
}

void add_size(Runner& runner, std::size_t bits, PaperReport& report) {
    const std::string size = std::to_string(bits);
    const std::string rsa_name = "openssl-rsa:" + size;
    const double rsa = runner.median_ns(rsa_name, "decap", trial_of(rsa_name, "decap"));
    const Times times = time_decapsulations(runner, bits);

    Figure over_rsa{"Decryption against OpenSSL's RSA, at " + size + " bits (Table 3)",
                    "times the speed", "digits, t"};
    Figure over_plain{"Decryption against t = 1 on one thread, at " + size + " bits (Table 2)",
                      "times the speed", "digits, t"};
    for (const auto& [key, time] : times) {
        const auto& [each, threads, digits] = key;
        const std::string series = std::string(name_of(each)) + ", " + threads_text(threads);
        const auto x = static_cast<double>(digits);
        over_rsa.points.push_back({series, rsa / time, {}, x});
        over_plain.points.push_back({series, times.at({each, 1, 1}) / time, {}, x});
    }
    for (const std::size_t digits : digit_counts) {
        const auto x = static_cast<double>(digits);
        over_plain.points.push_back({"in theory, t cores", {}, x, x});
    }

    const std::vector<std::size_t> counts = thread_counts();
    for (const auto& [digits, speed_up] : published) {
        over_rsa.points.push_back({"t cores", {}, speed_up, static_cast<double>(digits)});
        const std::size_t threads = std::min(digits, counts.back());
        std::string finding = "At " + size + " bits with t = " + std::to_string(digits) + " on " +
                              threads_text(threads) + ", the paper's " + number_text(speed_up) +
                              " times RSA";
        for (const Backend each : backends()) {
            const double ours = rsa / times.at({each, threads, digits});
            finding += std::string(each == backend() ? "" : " and") +
                       (ours >= speed_up ? " is reached by " : " is not reached by ") +
                       std::string(name_of(each)) + " (" + number_text(ours) + ')';
        }
        report.findings.push_back(finding + '.');
    }
    const std::size_t most = digit_counts.back();
    report.findings.push_back(
        "At " + size + " bits, t = " + std::to_string(most) + " is " +
        number_text(times.at({backend(), 1, 1}) / times.at({backend(), 1, most})) +
        " times as fast as t = 1 with no second thread, since the digits share their squarings.");
    report.figures.insert(report.figures.end(), {over_rsa, over_plain});
}

} // namespace

PaperReport hashed_elgamal_paper(Runner& runner) {
    constexpr std::array<std::size_t, 2> sizes{2048, 3072};
    runner.expect(sizes.size() *
                  (1 + digit_counts.size() * backends().size() * thread_counts().size()));
    PaperReport report{
        "Kim, Ji, Jong, Kim and Kim, \"Possibility of decryption speed-up by parallel "
        "processing in CCA secure hashed ElGamal\" (OpenSSL, on a 3.6 GHz Core i7-7700)"};
    for (const std::size_t bits : sizes) add_size(runner, bits, report);
    if (thread_count() < digit_counts.back()) {
        report.findings.push_back("The paper's speed-up of about t needs t cores; this run had " +
                                  threads_text(thread_count()) + '.');
    }
    report.findings.emplace_back(
        "The two published ratios are those in the paper's text, which gives them no size. It "
        "leaves "
        "out hashing and takes the two primes in turn; pkx's times include hashing, and its first "
        "two threads take a prime each.");
    return report;
}

} // namespace pkx::cli
