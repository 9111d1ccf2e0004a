// The curves of section 5, which time each algorithm from 512 to 4096 bits.
#include "cli/bench/cases.hpp"
#include "cli/bench/papers/papers.hpp"
#include "core/scoped_settings.hpp"
#include "groups/safe_prime.hpp"
#include "schemes/cramer_shoup/cipher.hpp"

namespace pkx::cli {
namespace {

using namespace cramer_shoup;
using Group = SafePrimeGroup;

constexpr std::array<std::size_t, 5> sizes{512, 1024, 2048, 3072, 4096};

struct Contender {
    Variant variant;
    /// The paper's count of exponentiations: its Tables 3 to 5 and 8 to 10, and for cs section 2.1.
    double to_encrypt, to_decrypt;
};

constexpr std::array<Contender, 5> contenders{{{original, 5, 4},
                                               {short_form, 4, 3},
                                               {fast_short, 4, 3},
                                               {linear, 9, 6},
                                               {fast_linear, 9, 6}}};

/// A key, a message and its ciphertext. Each algorithm remakes its own part of them, and all must
/// still fit afterwards.
class Exchange {
public:
    Exchange(const Group& group, const Variant& variant) : group_(group), variant_(variant) {
        make_key();
        load_key();
    }

    void make_key() {
        key_ = draw_exponents(variant_, group_.scalars(), rng_);
        public_key_ = public_key_of(group_, variant_, key_);
    }
    void encrypt() {
        const Sender<Group>::Letter letter{message_, draw_coins(variant_, group_.scalars(), rng_)};
        ciphertext_ = std::move(sender_->encrypt({&letter, 1})[0]);
    }
    void verify() { opened_.valid = receiver_->verify(parsed_.value()); }
    void recover() { opened_.message = receiver_->recover(parsed_.value()); }
    void decrypt() {
        parsed_ = receiver_->parse(ciphertext_);
        opened_ = std::move(receiver_->decrypt({&parsed_.value(), 1})[0]);
    }

    bool load_key() {
        sender_ = std::make_unique<Sender<Group>>(group_, variant_, public_key_);
        receiver_ = std::make_unique<Receiver<Group>>(group_, variant_, key_);
        encrypt();
        return round_trips();
    }
    bool round_trips() {
        decrypt();
        return is_opened();
    }
    bool is_opened() {
        // These keys protect nothing.
        return ct::declassify(opened_.valid & Group::equal(opened_.message, message_));
    }

private:
    const Group& group_;
    Variant variant_;
    Rng rng_ = Rng::system();
    Group::Element message_ = group_.random_element(rng_);
    Exponents key_;
    Bytes public_key_;
    std::unique_ptr<Sender<Group>> sender_;
    std::unique_ptr<Receiver<Group>> receiver_;
    Bytes ciphertext_;
    std::optional<Receiver<Group>::Ciphertext> parsed_;
    Receiver<Group>::Opened opened_;
};

struct Algorithm {
    const char* op;
    const char* title;
    void (Exchange::*run)();
    bool (Exchange::*check)();
};

constexpr std::array<Algorithm, 5> algorithms{{
    {"make-key", "Key generation (Figures 1 and 6)", &Exchange::make_key, &Exchange::load_key},
    {"encrypt", "Encryption (Figures 2 and 7)", &Exchange::encrypt, &Exchange::round_trips},
    {"decrypt", "Full decryption (Figures 3 and 8)", &Exchange::decrypt, &Exchange::is_opened},
    {"verify", "Verification (Figures 5 and 9)", &Exchange::verify, &Exchange::is_opened},
    {"recover", "Recovery of the message (Figures 4 and 10)", &Exchange::recover,
     &Exchange::is_opened},
}};

std::string scheme_name(const Variant& variant, std::size_t bits) {
    return std::string(variant.family) + ":ffdhe" + std::to_string(bits);
}

/// One race for each algorithm. It adds a point to each of their figures.
Times time_size(Runner& runner, std::size_t bits, std::span<Figure> figures) {
    const Group group(ffdhe_prime(bits));
    std::vector<std::shared_ptr<Exchange>> exchanges;
    exchanges.reserve(contenders.size());
    for (const Contender& each : contenders) {
        exchanges.push_back(std::make_shared<Exchange>(group, each.variant));
    }
    Times times;
    for (std::size_t a = 0; a < algorithms.size(); ++a) {
        const Algorithm& algorithm = algorithms[a];
        std::vector<Entry> entries;
        for (std::size_t c = 0; c < contenders.size(); ++c) {
            entries.push_back({{scheme_name(contenders[c].variant, bits), algorithm.op},
                               trial_on(exchanges[c], algorithm.run, algorithm.check)});
        }
        for (const Result& result : runner.race(entries).results) {
            const std::string family = result.scheme.substr(0, result.scheme.find(':'));
            figures[a].points.push_back({family, result.ns / 1000, {}, static_cast<double>(bits)});
            times.results.push_back(result);
        }
        std::ranges::stable_sort(figures[a].points, {}, &Point::series);
    }
    return times;
}

/// What the paper says of a Fast scheme, as bounds on its parent's time over its own.
struct Claim {
    Variant parent, fast;
    const char* op;
    const char* words;
    Interval speed;
    std::optional<double> published;
};

void judge_claims(const Times& times, std::size_t bits, PaperReport& report) {
    constexpr double a_tenth_more = 1.1;
    constexpr Interval slower{0, 1 / a_tenth_more};
    constexpr Interval same{1 / a_tenth_more, a_tenth_more};
    constexpr Interval faster{a_tenth_more};
    const std::array<Claim, 10> claims{{
        {short_form, fast_short, "make-key", "makes keys more slowly", slower, {}},
        {short_form, fast_short, "encrypt", "encrypts in the same time", same, 1},
        {short_form, fast_short, "verify", "verifies in the same time", same, 1},
        {short_form, fast_short, "recover", "recovers the message faster", faster, {}},
        {short_form, fast_short, "decrypt", "decrypts faster in all", faster, {}},
        {linear, fast_linear, "make-key", "makes keys faster", faster, {}},
        {linear, fast_linear, "encrypt", "encrypts in the same time", same, 1},
        {linear, fast_linear, "verify", "verifies in the same time", same, 1},
        {linear, fast_linear, "recover", "recovers the message about twice as fast", {1.7, 2.3}, 2},
        {linear, fast_linear, "decrypt", "decrypts faster in all", faster, {}},
    }};
    Figure figure{"Each Fast scheme against its parent, at " + std::to_string(bits) + " bits",
                  "times the speed"};
    for (const Claim& claim : claims) {
        const std::string family(claim.fast.family);
        const Estimate ratio = times.of(scheme_name(claim.parent, bits), claim.op) /
                               times.of(scheme_name(claim.fast, bits), claim.op);
        figure.points.push_back({family + ' ' + claim.op, ratio, claim.published});
        report.judge(family + ' ' + claim.words, ratio.lies_within(claim.speed),
                     ratio.text() + " times the speed of " + std::string(claim.parent.family));
    }
    report.figures.push_back(std::move(figure));
}

Figure against_counts(Runner& runner, std::size_t bits) {
    const std::string powm = "gmp-powm:" + std::to_string(bits);
    std::vector<Entry> entries{entry_of(powm, "exp")};
    for (const Contender& contender : contenders) {
        for (const char* op : {"encap", "decap"}) {
            entries.push_back(entry_of(scheme_name(contender.variant, bits), op));
        }
    }
    const Times times = runner.race(entries);
    Figure figure{"Whole KEM operations at " + std::to_string(bits) +
                      " bits, against the paper's count of mpz_powm calls",
                  "times the speed"};
    for (const Contender& contender : contenders) {
        for (const auto& [op, count] :
             {std::pair("encap", contender.to_encrypt), std::pair("decap", contender.to_decrypt)}) {
            const Estimate& ours = times.of(scheme_name(contender.variant, bits), op);
            figure.points.push_back({std::string(contender.variant.family) + ' ' + op,
                                     times.of(powm, "exp") * count / ours});
        }
    }
    return figure;
}

} // namespace

PaperReport cramer_shoup_paper(Runner& runner, Coverage coverage) {
    const ScopedSettings one_thread(backend(), 1);
    const bool is_whole = coverage == Coverage::whole;
    PaperReport report{"Lafourcade, Robert and Sow, \"Fast Short and Fast Linear Cramer-Shoup\" "
                       "(GMP, on a machine that it does not name)"};
    for (const Algorithm& each : algorithms) {
        report.figures.push_back(
            {std::string(each.title) + ", one thread", "microseconds", "bits of the prime"});
    }
    const auto chosen = std::span(sizes).first(is_whole ? sizes.size() : 2);
    Times largest;
    for (const std::size_t bits : chosen) largest = time_size(runner, bits, report.figures);
    judge_claims(largest, chosen.back(), report);
    report.figures.push_back(against_counts(runner, is_whole ? 3072 : 2048));
    report.findings.insert(
        report.findings.end(),
        {"The claims are tested at " + std::to_string(chosen.back()) +
             " bits, and everything runs on one thread. A difference of under a tenth counts as "
             "none.",
         "The paper gives its times only as plots, so the published figures are the ratios that "
         "its text states.",
         "pkx makes a Fast key with the same powers as its parent's. In short-cs, verification and "
         "recovery share their squarings, which leaves a short exponent little to save."});
    return report;
}

} // namespace pkx::cli
