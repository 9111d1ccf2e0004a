// Batched modular exponentiation, constant-time in bases, exponents and moduli.
#pragma once

#include "arith/modulus.hpp"

namespace pkx {

/// A view of `bits` bits of some limbs, from bit `offset` up. Both numbers are public.
struct Exponent {
    LimbView limbs;
    std::size_t bits = 0;
    std::size_t offset = 0;

    /// At most `count` of its bits, from bit `first` up.
    [[nodiscard]] Exponent slice(std::size_t first, std::size_t count) const {
        return {limbs, std::min(count, bits - std::min(first, bits)), offset + first};
    }
    /// The value of such a slice, of fewer than 64 bits.
    [[nodiscard]] Limb window(std::size_t first, std::size_t count) const {
        const Exponent part = slice(first, count);
        return bit_field(limbs, part.offset, part.bits);
    }
};

/// The base need not be reduced: it may have twice as many bits as the modulus.
struct ModularPower {
    LimbView base;
    Exponent exponent;
};

struct ModularProduct {
    const Modulus* modulus = nullptr;
    std::vector<ModularPower> powers;
};

/// Evaluates each product, over all threads and SIMD lanes; the moduli may differ. The powers of
/// one product share their squarings. Lone powers of one base (the same memory) share its tables.
[[nodiscard]] std::vector<Natural> modular_products(std::span<const ModularProduct> batch);

/// base^(2^(step i)) for each i below `count`.
[[nodiscard]] std::vector<Natural> repeated_squares(const Modulus& modulus, LimbView base,
                                                    std::size_t step, std::size_t count);

} // namespace pkx
