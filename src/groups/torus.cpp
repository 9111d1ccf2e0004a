#include "groups/torus.hpp"

#include "core/topic.hpp"

namespace pkx {
namespace {

using tower::Digits;
using tower::limbs_of;
using tower::Term;

/// Eight of these make 272 bits, for a generic search of about 2^136 steps.
constexpr std::size_t short_digit_bits = 34;

/// A table costs about as much as it saves over this many uses.
constexpr std::size_t uses_before_table = 12;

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

Torus::FixedBase Torus::fixed_base(const Element& base) {
    FixedBase fixed;
    fixed.shared_->base = base;
    return fixed;
}

Torus::Element Torus::power(const Element& base, const Exponent& exponent) const {
    return tower::product(tower_, std::array{Term{base, exponent}});
}

Torus::Element Torus::power(const FixedBase& fixed, const Exponent& exponent) const {
    FixedBase::Shared& shared = *fixed.shared_;
    if (shared.uses < uses_before_table) {
        ++shared.uses;
        return power(shared.base, exponent);
    }
    const auto make = [&] {
        return tower::PowerTable(tower_, shared.base,
                                 std::max(splitting().splitter.width(), short_digit_bits + 1));
    };
    return shared.table.get(make).power(exponent);
}

Torus::Element Torus::power(const FixedBase& fixed, const Scalar& exponent) const {
    return power(fixed, splitting().splitter.split(exponent));
}

std::vector<Torus::Element> Torus::products(std::span<const Product<Element>> batch,
                                            Multiexponentiation method) const {
    const tower::Splitter& splitter = splitting().splitter;
    std::vector<Element> results(batch.size());
    parallel_for(batch.size(), power_cost(), [&](std::size_t i) {
        std::vector<Digits> exponents;
        std::vector<Term> terms;
        exponents.reserve(batch[i].size()); // the terms refer to them
        for (const Power<Element>& factor : batch[i]) {
            terms.push_back({factor.base, exponents.emplace_back(splitter.split(factor.exponent))});
        }
        results[i] = method(tower_, terms);
    });
    return results;
}

std::vector<Torus::Element> Torus::products(std::span<const Product<Element>> batch) const {
    return products(batch, tower::product);
}

std::vector<Torus::Element> Torus::products_vartime(std::span<const Product<Element>> batch) const {
    return products(batch, tower::product_vartime);
}

Microseconds Torus::power_cost() const {
    return Microseconds(static_cast<double>(parameters_.n * tower_.modulus().bits) / 100);
}

} // namespace pkx
