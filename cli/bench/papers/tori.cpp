// Tables 4 and 5 of "Practical Cryptography in High Dimensional Tori", and its sizes on the wire.
#include "cli/bench/papers/papers.hpp"

#include "cli/bench/cases.hpp"
#include "cli/io/table.hpp"
#include "core/scoped_settings.hpp"
#include "groups/torus.hpp"
#include "schemes/registry.hpp"

namespace pkx::cli {
namespace {

using tower::Digits;
using tower::Element;
using tower::Symbols;

/// The paper's times for one torus, in microseconds.
struct Published {
    double frobenius, square, multiply, inverse;
    double compress, decompress, binary, window;
    std::optional<double> q_ary;
    double jsf;
};

constexpr Published published_t6{1.64, 13.80, 32.30, 1.82, 131.30, 188.61, 5210, 4390, {}, 2790};
constexpr Published published_t30{1.10, 21.61, 65.92, 1.29, 130, 4920, 9120, 7530, 3110, 4570};

/// The paper's three tables, whose points wait for the times of one race.
class Tables {
public:
    enum Part : std::uint8_t { arithmetic, compression, powers };

    void add(Part part, const std::string& series, std::optional<double> published, Entry entry) {
        places_.emplace_back(part, figures_[part].points.size());
        quote(part, series, published);
        entries_.push_back(std::move(entry));
    }
    void quote(Part part, const std::string& series, std::optional<double> published) {
        figures_[part].points.push_back({series, std::nullopt, published});
    }

    Times race(Runner& runner) {
        Times times = runner.race(entries_);
        for (std::size_t i = 0; i < places_.size(); ++i) {
            Point& point = figures_[places_[i].first].points[places_[i].second];
            point.ours = times.results[i].ns / 1000;
        }
        return times;
    }

    [[nodiscard]] const std::vector<Figure>& figures() const { return figures_; }

private:
    std::vector<Figure> figures_{{"Table 4: torus arithmetic", "microseconds"},
                                 {"Table 5: compression", "microseconds"},
                                 {"Table 5: exponentiation", "microseconds"}};
    std::vector<Entry> entries_;
    std::vector<std::pair<Part, std::size_t>> places_; ///< of each entry's point
};

/// It enters one torus's operations in the tables, and must outlive their race.
class Experiment {
public:
    Experiment(Tables& tables, const std::string& set, const Published& published)
        : tables_(tables), published_(published), group_(find_torus(set).value()),
          tower_(group_.parameters().q, tower::shape_for(group_.parameters().q, degree())) {
        arithmetic();
        compression();
        powers();
    }

    [[nodiscard]] std::string scheme() const { return "elgamal:" + group_.parameters().name; }

private:
    /// Of the quickest operations, so that choosing the kernel does not show.
    static constexpr std::size_t in_a_row = 32;

    [[nodiscard]] std::size_t degree() const { return group_.parameters().n / 6; }
    [[nodiscard]] std::string name() const { return "T" + std::to_string(6 * degree()); }

    [[nodiscard]] Element x_to(std::span<const mpz_class> digits) const {
        const Digits exponent = Digits::of_vartime(digits);
        return tower::product_vartime(tower_, std::array{tower::Term{x_, exponent}});
    }
    [[nodiscard]] Element x_to(const mpz_class& exponent) const { return x_to({&exponent, 1}); }

    void enter(Tables::Part part, const std::string& op, std::optional<double> published,
               Trial trial) {
        tables_.add(part, name() + " " + op, published,
                    {subject_of(find_scheme(scheme()).info(), op), std::move(trial)});
    }

    /// `operation` leaves in its argument what should equal `expected`.
    Trial yielding(const Element& expected, const std::function<void(Element&)>& operation) {
        auto result = std::make_shared<Element>(tower_.one());
        return {
            [=] { operation(*result); },
            [this, result, expected] { return ct::declassify(tower_.equal(*result, expected)); }};
    }

    template <class Step>
    void enter_step(const std::string& op, double published, const Element& expected, Step step) {
        Trial trial = yielding(expected, [this, step](Element& result) {
            const tower::ExtensionKernel& kernel = tower_.kernel();
            for (std::size_t i = 0; i < in_a_row; ++i) step(kernel, result.data());
        });
        trial.operations = in_a_row;
        enter(Tables::arithmetic, op, published, std::move(trial));
    }

    void arithmetic() {
        const auto apply = [this](std::size_t power) {
            return [this, map = tower_.automorphism(power)](const auto& kernel, auto* out) {
                kernel.apply(out, x_.data(), map);
            };
        };
        enter_step("Frobenius", published_.frobenius, x_to(tower_.q()), apply(1));
        enter_step("square", published_.square, tower_.multiply(x_, x_),
                   [this](const auto& kernel, auto* out) {
                       kernel.square(out, x_.data(), tower_.modulus());
                   });
        enter_step("multiply", published_.multiply, x_to(2), [this](const auto& kernel, auto* out) {
            kernel.multiply(out, x_.data(), x_.data(), tower_.modulus());
        });
        enter_step("inverse", published_.inverse, x_to(group_.parameters().l - 1),
                   apply(tower_.inversion()));
    }

    /// First the paper's own maps, which test no subgroup, and then pkx's decoding, which does.
    void compression() {
        if (degree() == 5) theta_.emplace(tower_);
        v_.set_vartime(0, tower_.q() / 3);
        v_.set_vartime(1, tower_.q() / 7);
        const auto compress = [this] {
            if (theta_) {
                theta_->compress(point_.at(0), x_, v_.at(0));
            } else {
                tower_.rho(point_.at(0), x_);
            }
        };
        const Trial decompress = yielding(x_, [this](Element& result) {
            result = (theta_ ? theta_->decompress(v_.at(0), point_.at(0), false)
                             : tower_.psi(point_.at(0)))
                         .value_or(tower_.one());
        });
        const auto round_trips = [=] {
            decompress.run();
            return decompress.check();
        };
        compress();
        enter(Tables::compression, "compress", published_.compress, {compress, round_trips});
        enter(Tables::compression, "decompress", published_.decompress, decompress);
        enter(Tables::compression, "decode with subgroup test", {},
              entry_of(scheme(), "decompress").trial);
    }

    void powers() {
        const Element expected = power(group_, x_, scalar_);
        const auto method = [&](const char* op, std::optional<double> published,
                                const std::function<void(Element&)>& raise) {
            enter(Tables::powers, op, published, yielding(expected, raise));
        };
        method("binary", published_.binary, [this](Element& result) {
            const tower::ExtensionKernel& kernel = tower_.kernel();
            result = x_;
            for (std::size_t bit = tower::bit_length(exponent_) - 1; bit-- > 0;) {
                kernel.square(result.data(), result.data(), tower_.modulus());
                if (mpz_tstbit(exponent_.get_mpz_t(), bit) == 0) continue;
                kernel.multiply(result.data(), result.data(), x_.data(), tower_.modulus());
            }
        });
        method("sliding window", published_.window,
               [this](Element& result) { result = x_to(exponent_); });
        if (published_.q_ary) {
            method("q-ary", published_.q_ary, [this](Element& result) {
                result = x_to(tower::digits_of(exponent_, tower_.q()));
            });
        }
        tables_.quote(Tables::powers, name() + " JSF", published_.jsf);
        method("lattice split", {},
               [this, term = Product<Element>{{x_, scalar_}}](Element& result) {
                   result = group_.products_vartime({&term, 1}).front();
               });
        enter(Tables::powers, "lattice split, constant-time", {}, entry_of(scheme(), "exp").trial);
    }

    Tables& tables_;
    const Published& published_;
    Torus group_;
    tower::Tower tower_;
    Rng rng_ = Rng::system();
    Element x_ = power(group_, group_.generator(), group_.scalars().random(rng_));
    Scalar scalar_ = group_.scalars().random(rng_);
    mpz_class exponent_ = tower::integer_of(scalar_);
    std::optional<tower::Theta> theta_;
    Symbols point_{tower_.modulus(), tower_.point_symbols()};
    Symbols v_{tower_.modulus(), 2};
};

/// Counted from what the encoders write.
Figure wire_sizes() {
    const Torus group(find_torus("t30-q32").value());
    const auto symbols = [&](const Bytes& bytes) {
        return static_cast<double>(8 * bytes.size()) /
               static_cast<double>(tower::bit_length(group.parameters().q));
    };
    const auto list = [&](std::size_t count) {
        return symbols(group.encode_list(std::vector(count, group.generator())));
    };
    return {"Sizes on the wire, T30",
            "elements of F_q",
            "",
            {{"one element", symbols(encoded(group, group.generator())), 10},
             {"ElGamal ciphertext", list(2), 18},
             {"10 elements", list(10), 8 * 10 + 2},
             {"100 elements", list(100), 8 * 100 + 2}}};
}

} // namespace

PaperReport tori_paper(Runner& runner, Coverage /*coverage*/) {
    const ScopedSettings one_thread(backend(), 1);
    Tables tables;
    Experiment t6(tables, "t6-q176", published_t6);
    Experiment t30(tables, "t30-q32", published_t30);
    const Times times = tables.race(runner);
    PaperReport report{"van Dijk, Granger, Page, Rubin, Silverberg, Stam and Woodruff, Practical "
                       "Cryptography in High Dimensional Tori (Pentium 4 at 2.8 GHz)",
                       tables.figures()};

    const Figure& sizes = report.figures.emplace_back(wire_sizes());
    const bool sizes_match = std::ranges::all_of(sizes.points, [](const Point& point) {
        return point.ours && point.ours->value() == point.published;
    });
    report.findings.push_back(std::string("The paper's sizes on the wire ") +
                              (sizes_match ? "hold." : "do not hold."));

    const auto versus = [](const Estimate& ours, double published) {
        return ours.text() + ", and " + number_text(published) + " in the paper";
    };
    const double best_t30 = published_t30.q_ary.value();
    const Estimate& split = times.of(t30.scheme(), "lattice split");
    const Estimate gain = times.of(t30.scheme(), "binary") / split;
    report.judge("splitting exponents by Frobenius beats the binary method on T30",
                 gain.lies_within(above_one),
                 "the factor is " + versus(gain, published_t30.binary / best_t30));
    report.findings.insert(
        report.findings.end(),
        {"With exponents split, T30's time over T6's is " +
             versus(split / times.of(t6.scheme(), "lattice split"), best_t30 / published_t6.jsf) +
             '.',
         "Counted in exponentiations, decompressing on T30 costs " +
             versus(times.of(t30.scheme(), "decompress") / split,
                    published_t30.decompress / best_t30) +
             '.',
         "pkx has windowed non-adjacent forms where the paper has joint sparse forms.",
         "Table 4's field columns are not rerun: pkx fuses those steps into the torus operations.",
         "XTR is not linked into pkx; scripts/compare sets it beside these tori.",
         "The paper rates both sets with 1024-bit RSA; by today's estimates they are weaker."});
    return report;
}

} // namespace pkx::cli
