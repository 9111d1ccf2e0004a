// Exponentiation in T6(F_Q). Inverses are free there, so every window is signed.
#pragma once

#include "arith/tower/digits.hpp"
#include "arith/tower/tower.hpp"

namespace pkx::tower {

/// base^exponent. Both must outlive it.
struct Term {
    const Element& base;
    const Digits& exponent;
};

/// Fixed windows, with one table for each base and one run of squarings for all.
[[nodiscard]] Element product(const Tower& tower, std::span<const Term> terms);

/// The same by windowed non-adjacent forms. Its time depends on the exponents, not on the bases.
[[nodiscard]] Element product_vartime(const Tower& tower, std::span<const Term> terms);

/// A table for every window of one base, which leaves no squarings. All digits share it.
class PowerTable {
public:
    /// For digits of at most `width` bits. The tower must outlive it.
    PowerTable(const Tower& tower, const Element& base, std::size_t width);

    [[nodiscard]] Element power(const Digits& exponent) const;

private:
    const Tower& tower_;
    SecretVector<Word> entries_;
};

} // namespace pkx::tower
