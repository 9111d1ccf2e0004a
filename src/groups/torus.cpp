#include "groups/torus.hpp"

#include "arith/buckets.hpp"
#include "core/topic.hpp"
#include "groups/pieces.hpp"

namespace pkx {
namespace {

using tower::Digits;
using tower::limbs_of;
using tower::Term;

/// Eight of these make 272 bits, for a generic search of about 2^136 steps.
constexpr std::size_t short_digit_bits = 34;

/// A table costs about as much as it saves over this many uses.
constexpr std::size_t uses_before_table = 12;

/// Fewer gain more from splitting their exponents.
constexpr std::size_t least_powers_for_buckets = 1024;

/// It multiplies in place, which saves allocating and wiping an element for each term.
struct TorusBuckets {
    using Sum = Torus::Element;

    [[nodiscard]] const Sum& identity() const { return tower.one(); }
    void expect_term(const Sum& to, std::size_t term) const {
        prefetch(bytes_of(to));
        prefetch(bytes_of(powers[term].base));
    }
    void add_term(Sum& to, std::size_t term, bool is_negative) const {
        const Sum& base = powers[term].base;
        if (!is_negative) return add(to, base);
        alignas(64) std::array<tower::Word, tower::most_rows * tower::row_words> inverse;
        kernel.apply(inverse.data(), base.data(), inversion);
        kernel.multiply(to.data(), to.data(), inverse.data(), tower.modulus());
        wipe(mutable_bytes_of(inverse).first(bytes_of(base).size()));
    }
    void add(Sum& to, const Sum& other) const {
        kernel.multiply(to.data(), to.data(), other.data(), tower.modulus());
    }
    void shift(Sum& sum, std::size_t bits) const {
        for (std::size_t i = 0; i < bits; ++i) add(sum, sum);
    }

    const tower::Tower& tower;
    std::span<const Power<Sum>> powers;
    const tower::ExtensionKernel& kernel = tower.kernel();
    const tower::Automorphism& inversion = tower.automorphism(tower.inversion());
};

} // namespace

Torus::Torus(TorusParameters parameters)
    : tower_(parameters.q, tower::shape_for(parameters.q, parameters.n / 6)),
      parameters_(std::move(parameters)),
      cofactor_(torus_order(parameters_.n, parameters_.q) / parameters_.l),
      scalars_(limbs_of(parameters_.l)) {
    if (parameters_.n == 30) theta_.emplace(tower_);
}

const Torus::Splitting& Torus::splitting() const {
    return splitting_.get([&] {
        const mpz_class& l = parameters_.l;
        const tower::Lattice lattice = tower::reduced_lattice(parameters_.q, l, theta_ ? 8 : 2);
        // A row that shares a prime with the cofactor would pass elements of that order too.
        for (const std::vector<mpz_class>& row : lattice.basis) {
            if (gcd(tower::evaluate(row, parameters_.q), cofactor_ * l) == l) {
                return Splitting{{lattice, l}, Digits::of_vartime(row)};
            }
        }
        return Splitting{{lattice, l}, Digits::of_vartime({&l, 1})};
    });
}

bool Torus::is_identity(const Element& a) const {
    return equal(a, tower_.one()).bits() != 0;
}

bool Torus::is_in_subgroup(const Element& a) const {
    return cofactor_ == 1 || is_identity(tower::product_vartime(
                                 tower_, std::array{Term{a, splitting().annihilator}}));
}

/// psi(point)^(Phi_6(Q)/l), unless that is undefined or 1.
std::optional<Torus::Element> Torus::into_subgroup(const tower::Symbols& point) const {
    const std::optional<Element> z = tower_.psi(point.at(0));
    if (!z) return std::nullopt;
    const Element x =
        theta_ ? multiply(multiply(*z, tower_.frobenius(*z, 2)), invert(tower_.frobenius(*z, 1)))
               : *z;
    const Digits exponent = Digits::of_vartime(tower::digits_of(cofactor_, parameters_.q));
    Element result = tower::product_vartime(tower_, std::array{Term{x, exponent}});
    if (is_identity(result)) return std::nullopt;
    return result;
}

const Torus::Element& Torus::generator() const {
    return generator_.get([&] {
        tower::Symbols point(tower_.modulus(), tower_.point_symbols());
        point.set_vartime(0, theta_ ? 1 : 2); // (b_0, 0) or (2, 0)
        if (std::optional<Element> g = into_subgroup(point)) return *g;
        throw Error(Fault::usage, "the torus " + parameters_.name + " has no standard generator",
                    "use another set", Topic::new_torus);
    });
}

Torus::Element Torus::hash_to_element(const Hash& hash) const {
    const ScalarField field(limbs_of(parameters_.q));
    Rng stream = hash.stream();
    tower::Symbols point(tower_.modulus(), tower_.point_symbols());
    for (;;) {
        for (std::size_t i = 0; i < point.size(); ++i) {
            point.set_vartime(i, tower::integer_of(field.random(stream)));
        }
        if (std::optional<Element> element = into_subgroup(point)) return *element;
    }
}

Torus::Element Torus::select(ct::Mask condition, const Element& if_set, const Element& if_clear) {
    Element result(if_set.size());
    for (std::size_t i = 0; i < result.size(); ++i) {
        result[i] = static_cast<tower::Word>(condition.select<Limb>(if_set[i], if_clear[i]));
    }
    return result;
}

Torus::Exponent Torus::random_exponent(Rng& rng) const {
    if (!theta_ || scalars_.bits() <= longest_full_exponent) {
        return splitting().splitter.split(scalars_.random(rng));
    }
    SecretVector<Limb> words(8);
    rng.fill(mutable_bytes_of(words));
    Digits digits(words.size(), short_digit_bits + 1);
    for (std::size_t i = 0; i < words.size(); ++i) {
        digits.limbs(i)[0] = words[i] & ((Limb{1} << short_digit_bits) - 1);
    }
    return digits;
}

Scalar Torus::scalar_of(Exponent exponent) const {
    // By Horner's rule, in two's complement, in enough limbs for the whole sum and its sign.
    const LimbView q = limbs_of(parameters_.q);
    const std::size_t size = exponent.count() * q.size() + exponent.stride();
    const auto length = [](std::size_t limbs) { return static_cast<mp_size_t>(limbs); };
    Natural sum(size);
    Natural next(size);
    const auto sign_of = [](LimbView a) { return ct::Mask::from_bit(a.back() >> (limb_bits - 1)); };
    for (std::size_t i = exponent.count(); i-- > 0;) {
        const LimbView digit = exponent.limbs(i);
        std::ranges::fill(next, sign_of(digit).bits());
        std::ranges::copy(digit, next.begin());
        for (std::size_t j = 0; j < q.size(); ++j) {
            mpn_addmul_1(&next[j], sum.data(), length(size - j), q[j]);
        }
        std::copy_n(next.begin(), size, sum.begin());
    }
    Natural wrap(size + 1);
    wrap.back() = sign_of(sum).bits() & 1;
    return scalars_.subtract(scalars_.reduce(bytes_of(sum)), scalars_.reduce(bytes_of(wrap)));
}

Torus::Element Torus::power(const Element& base, const Exponent& exponent) const {
    return tower::product(tower_, std::array{Term{base, exponent}});
}

Torus::Element Torus::power(const FixedBase& fixed, const Exponent& exponent) const {
    const tower::PowerTable* table = fixed.table(uses_before_table, [&] {
        return tower::PowerTable(tower_, fixed.base(),
                                 std::max(splitting().splitter.width(), short_digit_bits + 1));
    });
    return table != nullptr ? table->power(exponent) : power(fixed.base(), exponent);
}

Torus::Element Torus::power(const FixedBase& fixed, const Scalar& exponent) const {
    return power(fixed, splitting().splitter.split(exponent));
}

Torus::Element Torus::evaluate(std::span<const Power<Element>> powers,
                               Multiexponentiation method) const {
    const tower::Splitter& splitter = splitting().splitter;
    std::vector<Digits> exponents;
    std::vector<Term> terms;
    exponents.reserve(powers.size()); // the terms refer to them
    for (const Power<Element>& factor : powers) {
        terms.push_back({factor.base, exponents.emplace_back(splitter.split(factor.exponent))});
    }
    return method(tower_, terms);
}

std::vector<Torus::Element> Torus::products(std::span<const Product<Element>> batch) const {
    return products_in_pieces(*this, batch, most_powers_with_tables,
                              [&](auto powers) { return evaluate(powers, tower::product); });
}

std::vector<Torus::Element> Torus::products_vartime(std::span<const Product<Element>> batch) const {
    return products_in_buckets(*this, batch, [&](auto powers) {
        if (powers.size() < least_powers_for_buckets) {
            return evaluate(powers, tower::product_vartime);
        }
        return bucket_sum_vartime(
            TorusBuckets{tower_, powers}, powers.size(),
            [&](std::size_t i) -> const Scalar& { return powers[i].exponent; });
    });
}

Microseconds Torus::power_cost() const {
    return Microseconds(static_cast<double>(parameters_.n * tower_.modulus().bits) / 100);
}

} // namespace pkx
