#include "protocols/calc/row_algebra.hpp"

#include "core/error.hpp"
#include "protocols/calc/real.hpp"

namespace pkx::calc {
namespace {

constexpr std::size_t magnitude_bits = 8 * sizeof(Word) - 1;
constexpr std::size_t most_weight_bits = 16 * KiB;

void add_part(Value& value, const std::pair<Wire, Part>& addend) {
    const auto [found, is_new] = value.parts.insert(addend);
    mpq_class& weight = found->second.weight;
    if (!is_new) weight += addend.second.weight;
    if (bits_of(weight) > most_weight_bits) {
        throw Error(Fault::usage, "a constant in it is past the limit of 16,384 bits",
                    "lower its exponents, or give its constants fewer digits");
    }
    if (weight == 0) value.parts.erase(found);
}

/// The greatest number of which both are whole multiples.
mpq_class common_unit(const mpq_class& a, const mpq_class& b) {
    return {gcd(a.get_num(), b.get_num()), lcm(a.get_den(), b.get_den())};
}

} // namespace

Masks joined(Masks a, const Masks& b) {
    a.insert(b.begin(), b.end());
    return a;
}

void RowAlgebra::make_room(std::size_t degree, std::uint64_t rows) {
    bits_per_degree_ = (magnitude_bits - std::bit_width(rows)) / std::max<std::size_t>(degree, 1);
}

Value RowAlgebra::number(const mpq_class& constant) {
    Value value;
    add_part(value, {builder_.constant(1), {constant}});
    return value;
}

Value RowAlgebra::indicator(const Masks& masks) {
    return masked(number(1), masks);
}

bool RowAlgebra::is_constant(const Value& value) {
    return value.parts.size() == value.parts.count(builder_.constant(1));
}

Value RowAlgebra::add(Value a, const Value& b) {
    for (const auto& part : b.parts) add_part(a, part);
    a.needs = joined(std::move(a.needs), b.needs);
    return a;
}

RowAlgebra::WiredPart RowAlgebra::multiply(const WiredPart& a, const WiredPart& b) {
    if (a.second.degree == 0 && b.second.degree != 0) return multiply(b, a);
    WiredPart product = a;
    if (b.second.degree == 0) {
        product = masked(a, b.second.zeroed);
    } else {
        product.first = builder_.multiply(a.first, b.first);
        product.second.degree += b.second.degree;
        product.second.zeroed = joined(a.second.zeroed, b.second.zeroed);
    }
    product.second.weight *= b.second.weight;
    return product;
}

Value RowAlgebra::multiply(const Value& a, const Value& b) {
    const bool only_scales = is_constant(a) || is_constant(b);
    const Value left = only_scales ? a : packed(a);
    const Value right = only_scales ? b : packed(b);
    Value product{.needs = joined(a.needs, b.needs)};
    for (const auto& x : left.parts) {
        for (const auto& y : right.parts) add_part(product, multiply(x, y));
    }
    return product;
}

Value RowAlgebra::divide(const Value& a, const Value& b) {
    if (!is_constant(b)) {
        throw Error(Fault::usage, "the servers cannot divide by a column",
                    "divide one result by another, as in 'sum(x) / sum(y)'");
    }
    if (b.parts.empty()) throw Error(Fault::usage, "it divides by zero", "correct the divisor");
    Value inverse = number(1 / b.parts.begin()->second.weight);
    inverse.needs = b.needs;
    return multiply(a, inverse);
}

Value RowAlgebra::power(const Value& base, std::size_t exponent) {
    Value result = number(1);
    result.needs = base.needs;
    for (std::size_t bit = std::bit_floor(exponent); bit != 0; bit /= 2) {
        result = multiply(result, result);
        if ((exponent & bit) != 0) result = multiply(result, base);
    }
    return result;
}

RowAlgebra::WiredPart RowAlgebra::masked(WiredPart part, const Masks& masks) {
    Wire product = builder_.constant(1);
    for (const Wire mask : masks) {
        if (part.second.zeroed.insert(mask).second) product = builder_.multiply(product, mask);
    }
    part.first = builder_.multiply(part.first, product);
    return part;
}

Value RowAlgebra::masked(const Value& value, const Masks& masks) {
    const auto is_masked = [&](const auto& part) {
        return std::ranges::includes(part.second.zeroed, masks);
    };
    if (std::ranges::all_of(value.parts, is_masked)) return value;
    Value result{.needs = value.needs};
    for (const auto& part : packed(value).parts) add_part(result, masked(part, masks));
    return result;
}

RowAlgebra::WiredPart RowAlgebra::merged(std::span<const WiredPart> parts, const mpq_class& unit) {
    const auto in_units = [&](const WiredPart& each) {
        return builder_.multiply(each.first,
                                 builder_.constant(mpz_class(each.second.weight / unit)));
    };
    if (parts.size() == 1) return parts[0];
    Wire wire = in_units(parts[0]);
    Part sum{unit, parts[0].second.degree, parts[0].second.zeroed};
    for (const WiredPart& each : parts.subspan(1)) {
        wire = builder_.add(wire, in_units(each));
        sum.degree = std::max(sum.degree, each.second.degree);
        std::erase_if(sum.zeroed, [&](Wire mask) { return !each.second.zeroed.contains(mask); });
    }
    return {wire, std::move(sum)};
}

Value RowAlgebra::packed(const Value& value) {
    Value result{.needs = value.needs};
    std::vector<WiredPart> parts;
    for (const auto& part : value.parts) {
        // A mask is better left alone, since a product with it is often one that is there already.
        if (part.second.degree == 0) {
            add_part(result, part);
        } else {
            parts.emplace_back(part);
        }
    }
    std::ranges::stable_sort(
        parts, {}, [](const WiredPart& each) -> mpq_class { return abs(each.second.weight); });
    for (std::span<const WiredPart> rest = parts; !rest.empty();) {
        mpq_class unit;
        mpq_class magnitude;
        std::size_t degree = 0;
        std::size_t taken = 0;
        for (const auto& [wire, part] : rest) {
            const mpq_class finer = common_unit(unit, part.weight);
            magnitude += abs(part.weight) * builder_.bound(wire);
            degree = std::max(degree, part.degree);
            const std::size_t bits = std::min(bits_per_degree_ * degree, magnitude_bits - 1);
            if (taken != 0 && magnitude / finer > mpz_class(1) << bits) break;
            unit = finer;
            ++taken;
        }
        add_part(result, merged(rest.first(taken), unit));
        rest = rest.subspan(taken);
    }
    return result;
}

} // namespace pkx::calc
