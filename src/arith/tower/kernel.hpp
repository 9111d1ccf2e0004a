// The tower F_q, F_Q, F_Q[w]/(w^6 + w^3 + 1), where Q is q or q^5: how it lies in memory, and the
// functions that are compiled once for each width. Callers use tower.hpp.
//
// A number is L signed limbs of radix 2^52, in Montgomery form with R = 2^(52 L). It is never fully
// reduced: what a kernel writes is below 2.25q in magnitude, and an automorphism at most doubles
// that, however many are applied. An element is a row for each limb of each coordinate of F_Q, and
// lane j of every row belongs to w^j, so one vector instruction serves all six coefficients.
//
// Vector kernels include this file, so it holds plain data only.
#pragma once

#include <gmp.h>

#include <cstddef>
#include <cstdint>

namespace pkx::tower {

using Word = std::int64_t;

constexpr std::size_t radix_bits = 52;
constexpr Word radix_mask = (Word{1} << radix_bits) - 1;
constexpr std::size_t row_words = 8; ///< six coefficients, then two zeros
constexpr std::size_t zero_lane = 7;
constexpr std::size_t most_limbs = 20;
constexpr std::size_t most_rows = 30;

/// R must exceed q by this many bits, so that a whole multiplication needs one reduction for each
/// coordinate. It sums 14 products of operands below 50q over F_q, and 70 below 100q over F_q^5.
constexpr std::size_t headroom_bits(std::size_t degree) {
    return degree == 1 ? 16 : 20;
}

struct Shape {
    std::size_t limbs;
    std::size_t degree; ///< of F_Q over F_q
};

constexpr Shape shapes[] = {{1, 1}, {2, 1}, {3, 1}, {4, 1}, {6, 1}, {most_limbs, 1},
                            {1, 5}, {2, 5}, {3, 5}, {4, 5}, {6, 5}};
constexpr std::size_t shape_count = sizeof shapes / sizeof *shapes;

struct Modulus {
    /// The three constant terms of a squaring, as rows; see Extension::square.
    alignas(64) Word square_terms[3][most_limbs * row_words];
    Word q[most_limbs];
    Word one[most_limbs];       ///< R mod q
    Word r_squared[most_limbs]; ///< R^2 mod q
    Word minus_inverse;         ///< -1/q mod 2^52
    mpz_srcptr integer;         ///< q again, for public arithmetic
    std::size_t bits;
    std::size_t limbs;
};

/// A power of Frobenius. Lane j becomes lane plus[j] less lane minus[j], and F_Q's basis rotates.
struct Automorphism {
    Word plus[row_words];
    Word minus[row_words];
    std::size_t rotation;
};

/// All are constant-time. Only multiply and square may write over an input.
struct ExtensionKernel {
    void (*multiply)(Word* out, const Word* a, const Word* b, const Modulus& modulus);
    /// Right only on T6(F_Q).
    void (*square)(Word* out, const Word* a, const Modulus& modulus);
    void (*apply)(Word* out, const Word* a, const Automorphism& map);
    /// table[index], inverted in the torus where `invert` is all ones.
    void (*look_up)(Word* out, const Word* table, std::size_t count, Word index, Word invert);
};

/// A symbol is an integer below q, in L limbs and not in Montgomery form. Verdicts are masks.
struct SymbolKernel {
    void (*from_symbol)(Word* number, const Word* symbol, const Modulus& modulus);
    void (*to_symbol)(Word* symbol, const Word* number, const Modulus& modulus);
    /// Its time depends on the symbols.
    Word (*psi)(Word* element, const Word* symbols, const Modulus& modulus);
    Word (*rho)(Word* symbols, const Word* element, const Modulus& modulus);
};

// Each takes an index into `shapes`.
[[nodiscard]] ExtensionKernel portable_kernel(std::size_t shape);
[[nodiscard]] ExtensionKernel ifma_kernel(std::size_t shape);
[[nodiscard]] SymbolKernel symbol_kernel(std::size_t shape);

/// Kernels<L, D>::table for a shape chosen at run time.
template <template <std::size_t, std::size_t> class Kernels, std::size_t Index = 0>
auto kernel_for(std::size_t shape) {
    if constexpr (Index + 1 < shape_count) {
        if (shape != Index) return kernel_for<Kernels, Index + 1>(shape);
    }
    return Kernels<shapes[Index].limbs, shapes[Index].degree>::table;
}

} // namespace pkx::tower
