// The curves of section 5, which time each algorithm from 512 to 4096 bits.
#include "cli/bench/cases.hpp"
#include "cli/bench/papers/papers.hpp"
#include "cli/io/table.hpp"
#include "core/scoped_settings.hpp"
#include "groups/safe_prime.hpp"
#include "schemes/cramer_shoup/cipher.hpp"

#include <map>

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

/// Microseconds at the largest size, by family and operation.
using Times = std::map<std::pair<std::string_view, std::string_view>, double>;

Times time_curves(Runner& runner, std::vector<Figure>& figures) {
    const ScopedSettings one_thread(backend(), 1);
    Times times;
    for (const Algorithm& algorithm : algorithms) {
        Figure figure{std::string(algorithm.title) + ", one thread", "microseconds",
                      "bits of the prime"};
        for (const std::size_t bits : sizes) {
            const Group group(ffdhe_prime(bits));
            // Rivals run back to back, so that a drifting clock treats them alike.
            for (const Contender& contender : contenders) {
                const std::string family(contender.variant.family);
                Exchange exchange(group, contender.variant);
                const Trial trial{[&] { (exchange.*algorithm.run)(); },
                                  [&] { return (exchange.*algorithm.check)(); }};
                const std::string scheme = family + ":ffdhe" + std::to_string(bits);
                const double time = runner.median_ns(scheme, algorithm.op, trial) / 1000;
                figure.points.push_back({family, time, {}, static_cast<double>(bits)});
                times[{contender.variant.family, algorithm.op}] = time;
            }
        }
        std::ranges::stable_sort(figure.points, {}, &Point::series);
        figures.push_back(std::move(figure));
    }
    return times;
}

/// What the paper says of a Fast scheme, as bounds on its parent's time over its own.
struct Claim {
    Variant parent, fast;
    const char* op;
    const char* words;
    double least, most;
    std::optional<double> published;
};

void judge_claims(const Times& times, PaperReport& report) {
    constexpr double noise = 1.1;
    constexpr double any = 1e9;
    const std::array<Claim, 10> claims{{
        {short_form, fast_short, "make-key", "makes keys more slowly", 0, 1 / noise, {}},
        {short_form, fast_short, "encrypt", "encrypts in the same time", 1 / noise, noise, 1},
        {short_form, fast_short, "verify", "verifies in the same time", 1 / noise, noise, 1},
        {short_form, fast_short, "recover", "recovers the message faster", noise, any, {}},
        {short_form, fast_short, "decrypt", "decrypts faster in all", noise, any, {}},
        {linear, fast_linear, "make-key", "makes keys faster", noise, any, {}},
        {linear, fast_linear, "encrypt", "encrypts in the same time", 1 / noise, noise, 1},
        {linear, fast_linear, "verify", "verifies in the same time", 1 / noise, noise, 1},
        {linear, fast_linear, "recover", "recovers the message about twice as fast", 1.7, 2.3, 2},
        {linear, fast_linear, "decrypt", "decrypts faster in all", noise, any, {}},
    }};
    Figure figure{"Each Fast scheme against its parent, at 4096 bits", "times the speed"};
    for (const Claim& claim : claims) {
        const std::string family(claim.fast.family);
        const double ratio =
            times.at({claim.parent.family, claim.op}) / times.at({claim.fast.family, claim.op});
        figure.points.push_back({family + ' ' + claim.op, ratio, claim.published});
        const bool holds = ratio >= claim.least && ratio <= claim.most;
        report.findings.push_back("That " + family + ' ' + claim.words +
                                  (holds ? " holds" : " does not hold") +
                                  " here: " + number_text(ratio) + " times the speed of " +
                                  std::string(claim.parent.family) + '.');
    }
    report.figures.push_back(std::move(figure));
}

Figure against_counts(Runner& runner) {
    Figure figure{"Whole KEM operations at 3072 bits, against the paper's count of mpz_powm calls",
                  "times the speed"};
    const double power = runner.median_ns("gmp-powm:3072", "exp", trial_of("gmp-powm:3072", "exp"));
    for (const Contender& contender : contenders) {
        const std::string family(contender.variant.family);
        const std::string scheme = family + ":ffdhe3072";
        for (const auto& [op, count] :
             {std::pair("encap", contender.to_encrypt), std::pair("decap", contender.to_decrypt)}) {
            figure.points.push_back(
                {family + ' ' + op,
                 count * power / runner.median_ns(scheme, op, trial_of(scheme, op))});
        }
    }
    return figure;
}

} // namespace

PaperReport cramer_shoup_paper(Runner& runner) {
    runner.expect(contenders.size() * (sizes.size() * algorithms.size() + 2) + 1);
    PaperReport report{"Lafourcade, Robert and Sow, \"Fast Short and Fast Linear Cramer-Shoup\" "
                       "(GMP, on a machine that it does not name)"};
    const Times times = time_curves(runner, report.figures);
    judge_claims(times, report);
    report.figures.push_back(against_counts(runner));
    report.findings.insert(
        report.findings.end(),
        {"A difference of under a tenth counts as none.",
         "The paper gives its times only as plots, so the published figures are the ratios that "
         "its text states.",
         "pkx makes a Fast key with the same powers as its parent's. In short-cs, verification and "
         "recovery share their squarings, which leaves a short exponent little to save."});
    return report;
}

} // namespace pkx::cli
