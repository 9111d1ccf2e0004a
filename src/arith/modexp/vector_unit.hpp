// One description of each vector back end: its lanes, its radix, its costs and its kernels.
//
// Numbers are digits in 64-bit words, and R is 2^(digit_bits digits). No product is fully reduced:
// each is below a b / R + m, but IFMA's along vectors only below a b / R + 2 m.
#pragma once

#include "core/observation.hpp"

#include <cstddef>
#include <cstdint>

namespace pkx::modexp {

using Word = unsigned long; // the same type as Limb

constexpr std::size_t max_lanes = 8;
/// A table that all lanes share has one entry for each value of this many bits.
constexpr std::size_t shared_window = 4;
/// Every back end takes moduli of up to this many bits.
constexpr std::size_t longest_modulus = 16384;

struct Radix {
    std::size_t digit_bits;
    std::size_t digits;
};

/// What a multiplier asks of the digits.
struct DigitRules {
    std::size_t widest;   ///< bits in a digit
    bool splits_products; ///< a product's high half goes to the next column
    std::size_t tile;     ///< lengths are multiples of this many digits
    /// R exceeds the modulus by this much, so that products of the kernel's own results, and of
    /// the sum of two, stay within its bound.
    std::size_t spare_bits;

    /// No carry leaves a column before it is complete. It then holds, for each digit, one product
    /// from a b and one from q m: two terms below 2^(2 digit_bits), or four halves below
    /// 2^digit_bits. The carry from below is under 2^(64 - digit_bits), and counts as one more
    /// term.
    [[nodiscard]] constexpr bool columns_fit(Radix radix) const {
        const std::size_t term_bits = (splits_products ? 1 : 2) * radix.digit_bits;
        const std::size_t terms = (splits_products ? 4 : 2) * radix.digits + 1;
        return 64 - radix.digit_bits <= term_bits && terms <= Word{1} << (64 - term_bits);
    }

    [[nodiscard]] constexpr Radix with_digits_of(std::size_t digit_bits, std::size_t bits) const {
        const std::size_t tile_bits = tile * digit_bits;
        return {digit_bits, (bits + spare_bits + tile_bits - 1) / tile_bits * tile};
    }

    /// The widest digits that cannot overflow, for a modulus of at most longest_modulus bits.
    [[nodiscard]] constexpr Radix radix_for(std::size_t bits) const {
        Radix radix = with_digits_of(widest, bits);
        while (!columns_fit(radix)) radix = with_digits_of(radix.digit_bits - 1, bits);
        return radix;
    }
};

/// Numbers side by side: digit i of lane l is word lanes i + l.
struct LaneModuli {
    Radix radix;
    const Word* moduli;
    const Word* negated_inverses; ///< one for each lane
    Word* scratch;                ///< as long as an operand
};

/// One number along whole vectors, padded with zeros.
struct WideModulus {
    Radix radix;
    const Word* modulus;
    const Word* digit_inverse; ///< 2^-digit_bits
    Word negated_inverse;
    Word* workspace; ///< kept from one product to the next
};

/// Rough times. They only guide planning.
struct Cycles {
    double product;
    double square;
};

/// In both multiplications `out` may be either operand, and `a` may be `b`.
struct VectorUnit {
    Implementation implementation;
    std::size_t lanes;
    DigitRules rules;

    void (*multiply_lanes)(Word* out, const Word* a, const Word* b, const LaneModuli& m);
    Cycles (*lane_cycles)(double digits);

    /// The words of workspace that multiply_wide needs, and what fills them in before it runs.
    std::size_t (*workspace_size)(std::size_t digits);
    void (*prepare_wide)(const WideModulus& m);
    void (*multiply_wide)(Word* out, const Word* a, const Word* b, const WideModulus& m);
    Cycles (*wide_cycles)(double digits);

    /// Word l of each vector comes from the entry that indices[l] names. Every entry is read.
    void (*scan_table)(Word* out, const Word* table, std::size_t entries, std::size_t vectors,
                       const Word* indices);
    /// The same from one table for all lanes, which holds digit i of entry e in word 16 i + e.
    void (*permute_table)(Word* out, const Word* table, std::size_t digits, const Word* indices);
};

/// Only on x86-64.
extern const VectorUnit avx2_unit, ifma_unit;

} // namespace pkx::modexp
