// Montgomery multiplication on AVX-512 IFMA, with numbers as 52-bit digits in 64-bit words.
// R is 2^(52 digits). No result is fully reduced: each is below a b / R + 2 m.
#pragma once

#include <cstddef>
#include <cstdint>

namespace pkx::ifma {

using Word = std::uint64_t;

constexpr std::size_t lanes = 8;
constexpr std::size_t digit_bits = 52;
constexpr Word digit_mask = (Word{1} << digit_bits) - 1;
/// Lengths are multiples of this many digits: a tile's sums and one operand fill the registers.
constexpr std::size_t tile = 10;
/// R exceeds the modulus by this much, so operands below 16 m give a result below 3 m.
constexpr std::size_t spare_bits = 8;
/// A column sums four half products for each digit before any carry leaves it.
constexpr std::size_t max_digits = 320;
static_assert(4 * max_digits + 2 < (Word{1} << (64 - digit_bits)));

/// Eight numbers side by side: digit i of lane l is word 8 i + l.
struct LaneModuli {
    std::size_t digits;
    const Word* moduli;
    const Word* negated_inverses; ///< one for each lane
    Word* scratch;                ///< as long as an operand
};

/// `out` may be either operand. Squaring, where `a` is `b`, takes a quarter less work.
void multiply_lanes(Word* out, const Word* a, const Word* b, const LaneModuli& m);

/// One number along whole vectors, padded with zeros.
struct WideModulus {
    std::size_t digits;
    const Word* modulus;
    const Word* digit_inverse; ///< 2^-52
    Word negated_inverse;
};

/// `out` may be either operand.
void multiply_wide(Word* out, const Word* a, const Word* b, const WideModulus& m);

/// Word l of each vector comes from the entry that indices[l] names. Every entry is read.
void scan_table(Word* out, const Word* table, std::size_t entries, std::size_t vectors,
                const Word* indices);

/// The same from one table for all lanes, which holds digit i of entry e in word 16 i + e.
void permute_table(Word* out, const Word* table, std::size_t digits, const Word* indices);

} // namespace pkx::ifma
