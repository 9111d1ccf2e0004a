// Tables 4 and 5 of "Practical Cryptography in High Dimensional Tori", and its sizes on the wire.
#include "cli/bench/papers/papers.hpp"

#include "cli/bench/cases.hpp"
#include "cli/io/table.hpp"
#include "groups/torus.hpp"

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

struct Tables {
    Figure arithmetic{"Table 4: torus arithmetic", "microseconds"};
    Figure compression{"Table 5: compression", "microseconds"};
    Figure powers{"Table 5: exponentiation", "microseconds"};
};

/// What the findings compare, in microseconds.
struct Costs {
    double binary = 0;
    double split = 0;
    double decompress = 0;
};

class Experiment {
public:
    Experiment(Runner& runner, Tables& tables, const std::string& set, const Published& published)
        : runner_(runner), tables_(tables), published_(published), group_(find_torus(set).value()),
          tower_(group_.parameters().q, tower::shape_for(group_.parameters().q, degree())) {}

    Costs run() {
        arithmetic();
        compression();
        powers();
        return costs_;
    }

private:
    [[nodiscard]] std::size_t degree() const { return group_.parameters().n / 6; }
    [[nodiscard]] std::string name() const { return "T" + std::to_string(6 * degree()); }
    [[nodiscard]] std::string scheme() const { return "elgamal:" + group_.parameters().name; }

    [[nodiscard]] Element x_to(std::span<const mpz_class> digits) const {
        const Digits exponent = Digits::of_vartime(digits);
        return tower::product_vartime(tower_, std::array{tower::Term{x_, exponent}});
    }
    [[nodiscard]] Element x_to(const mpz_class& exponent) const { return x_to({&exponent, 1}); }

    double record(Figure& figure, const std::string& op, std::optional<double> published,
                  const Trial& trial) {
        const double microseconds = runner_.median_ns(scheme(), op, trial) / 1000;
        figure.points.push_back({name() + " " + op, microseconds, published});
        return microseconds;
    }

    /// `operation` leaves in result_ what should equal `expected`.
    double record(Figure& figure, const std::string& op, std::optional<double> published,
                  const Element& expected, std::function<void()> operation) {
        result_ = tower_.one(); // so that the last method's answer cannot pass for this one's
        const auto check = [&] { return ct::declassify(tower_.equal(result_, expected)); };
        return record(figure, op, published, {std::move(operation), check});
    }

    void arithmetic() {
        const tower::ExtensionKernel& kernel = tower_.kernel();
        const auto apply = [&](std::size_t power) {
            return [&, map = tower_.automorphism(power)] {
                kernel.apply(result_.data(), x_.data(), map);
            };
        };
        const tower::Modulus& modulus = tower_.modulus();
        Figure& figure = tables_.arithmetic;
        record(figure, "Frobenius", published_.frobenius, x_to(tower_.q()), apply(1));
        record(figure, "square", published_.square, tower_.multiply(x_, x_),
               [&] { kernel.square(result_.data(), x_.data(), modulus); });
        record(figure, "multiply", published_.multiply, x_to(2),
               [&] { kernel.multiply(result_.data(), x_.data(), x_.data(), modulus); });
        record(figure, "inverse", published_.inverse, x_to(group_.parameters().l - 1),
               apply(tower_.inversion()));
    }

    /// First the paper's own maps, which test no subgroup, and then pkx's decoding, which does.
    void compression() {
        std::optional<tower::Theta> theta;
        if (degree() == 5) theta.emplace(tower_);
        Symbols point(tower_.modulus(), tower_.point_symbols());
        Symbols v(tower_.modulus(), 2);
        v.set_vartime(0, tower_.q() / 3);
        v.set_vartime(1, tower_.q() / 7);
        const auto compress = [&] {
            if (theta) {
                theta->compress(point.at(0), x_, v.at(0));
            } else {
                tower_.rho(point.at(0), x_);
            }
        };
        const auto decompress = [&] {
            result_ =
                (theta ? theta->decompress(v.at(0), point.at(0), false) : tower_.psi(point.at(0)))
                    .value_or(tower_.one());
        };
        const auto round_trips = [&] {
            decompress();
            return ct::declassify(tower_.equal(result_, x_));
        };
        Figure& figure = tables_.compression;
        record(figure, "compress", published_.compress, {compress, round_trips});
        costs_.decompress = record(figure, "decompress", published_.decompress, x_, decompress);
        record(figure, "decode with subgroup test", {}, trial_of(scheme(), "decompress"));
    }

    void powers() {
        const Scalar scalar = group_.scalars().random(rng_);
        const mpz_class exponent = tower::integer_of(scalar);
        const Element expected = power(group_, x_, scalar);
        Figure& figure = tables_.powers;
        costs_.binary = record(figure, "binary", published_.binary, expected, [&] {
            const tower::ExtensionKernel& kernel = tower_.kernel();
            result_ = x_;
            for (std::size_t bit = tower::bit_length(exponent) - 1; bit-- > 0;) {
                kernel.square(result_.data(), result_.data(), tower_.modulus());
                if (mpz_tstbit(exponent.get_mpz_t(), bit) == 0) continue;
                kernel.multiply(result_.data(), result_.data(), x_.data(), tower_.modulus());
            }
        });
        record(figure, "sliding window", published_.window, expected,
               [&] { result_ = x_to(exponent); });
        if (published_.q_ary) {
            record(figure, "q-ary", published_.q_ary, expected,
                   [&] { result_ = x_to(tower::digits_of(exponent, tower_.q())); });
        }
        figure.points.push_back({name() + " JSF", std::nullopt, published_.jsf});
        const Product<Element> term{{x_, scalar}};
        costs_.split = record(figure, "lattice split", {}, expected, [&] {
            result_ = group_.products_vartime({&term, 1}).front();
        });
        record(figure, "lattice split, constant-time", {}, trial_of(scheme(), "exp"));
    }

    Runner& runner_;
    Tables& tables_;
    const Published& published_;
    Torus group_;
    tower::Tower tower_;
    Rng rng_ = Rng::system();
    Element x_ = power(group_, group_.generator(), group_.scalars().random(rng_));
    Element result_ = tower_.one();
    Costs costs_;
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

PaperReport tori_paper(Runner& runner) {
    Tables tables;
    const Costs t6 = Experiment(runner, tables, "t6-q176", published_t6).run();
    const Costs t30 = Experiment(runner, tables, "t30-q32", published_t30).run();
    const Figure sizes = wire_sizes();
    const bool sizes_match = std::ranges::all_of(
        sizes.points, [](const Point& point) { return point.ours == point.published; });
    const auto versus = [](const std::string& claim, double ours, double published) {
        return claim + " " + number_text(ours) + " here, and " + number_text(published) +
               " in the paper.";
    };
    const double best_t30 = published_t30.q_ary.value();
    return {
        "van Dijk, Granger, Page, Rubin, Silverberg, Stam and Woodruff, Practical Cryptography in "
        "High Dimensional Tori (Pentium 4 at 2.8 GHz)",
        {tables.arithmetic, tables.compression, tables.powers, sizes},
        {std::string("The paper's sizes on the wire ") + (sizes_match ? "hold." : "do not hold."),
         versus("With exponents split by Frobenius, T30's time over T6's is", t30.split / t6.split,
                best_t30 / published_t6.jsf),
         versus("Splitting beats the binary method on T30 by a factor of", t30.binary / t30.split,
                published_t30.binary / best_t30),
         versus("Counted in exponentiations, decompressing on T30 costs",
                t30.decompress / t30.split, published_t30.decompress / best_t30),
         "pkx has windowed non-adjacent forms where the paper has joint sparse forms.",
         "Table 4's field columns are not rerun: pkx fuses those steps into the torus operations.",
         "XTR is not linked into pkx; scripts/compare sets it beside these tori.",
         "The paper rates both sets with 1024-bit RSA; by today's estimates they are weaker."}};
}

} // namespace pkx::cli
