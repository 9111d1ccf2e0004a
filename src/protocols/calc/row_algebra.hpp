// Exact arithmetic on a row's numbers, of any size. A number is a sum of wires, each times a
// rational weight that stays with the owner, so only the wires have to fit a word.
#pragma once

#include "protocols/calc/circuit_builder.hpp"

#include <set>

namespace pkx::calc {

/// Wires that are 1 or 0: where a column has a value, or where a condition holds.
using Masks = std::set<Wire>;

[[nodiscard]] Masks joined(Masks a, const Masks& b);

struct Part {
    mpq_class weight;
    /// How many columns' numbers are multiplied in it. With none, it is the product of `zeroed`.
    std::size_t degree = 0;
    Masks zeroed; ///< the wire is 0 where any of these is
};

struct Value {
    std::map<Wire, Part> parts;
    Masks needs; ///< it is missing where any of these is 0
};

class RowAlgebra {
public:
    explicit RowAlgebra(CircuitBuilder& builder) : builder_(builder) {}

    /// Leaves room, in what follows, to add up `rows` products of `degree` numbers.
    void make_room(std::size_t degree, std::uint64_t rows);

    Value number(const mpq_class& constant);
    /// 1 where all the masks are, and 0 elsewhere.
    Value indicator(const Masks& masks);

    [[nodiscard]] static Value add(Value a, const Value& b);
    Value multiply(const Value& a, const Value& b);
    /// A usage Error unless `b` is a constant other than 0.
    Value divide(const Value& a, const Value& b);
    Value power(const Value& base, std::size_t exponent);
    /// The value where all the masks are 1, and 0 elsewhere.
    Value masked(const Value& value, const Masks& masks);
    /// The same number in as few parts as there is room for, since each costs products.
    Value packed(const Value& value);

private:
    using WiredPart = std::pair<Wire, Part>;

    [[nodiscard]] bool is_constant(const Value& value);
    WiredPart masked(WiredPart part, const Masks& masks);
    WiredPart multiply(const WiredPart& a, const WiredPart& b);
    WiredPart merged(std::span<const WiredPart> parts, const mpq_class& unit);

    CircuitBuilder& builder_;
    std::size_t bits_per_degree_ = 0;
};

} // namespace pkx::calc
