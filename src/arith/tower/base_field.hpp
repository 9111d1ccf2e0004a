// Multiplication in F_q and F_q^5 with the reduction kept apart, over a scalar or a vector word.
#pragma once

#include "arith/tower/kernel.hpp"

namespace pkx::tower {

/// Loops over limbs are unrolled in full, except where that would take a minute to instrument.
#if defined(__SANITIZE_ADDRESS__)
constexpr unsigned unrolling = 1;
#else
constexpr unsigned unrolling = 64;
#endif

/// 64-bit limbs with 128-bit products. Neither a sign nor an unpropagated carry troubles them.
struct ScalarWords {
    using Narrow = Word;
    using Wide = __int128_t;
    /// Whether the multiplier takes only unsigned 52-bit limbs, and splits its product in two.
    static constexpr bool is_52_bit = false;

    static Narrow constant(Word value) { return value; }
    static Narrow narrow(Wide value) { return static_cast<Word>(value); }
    static void multiply_add(Wide& low, Wide& /*high*/, Narrow a, Narrow b) { low += Wide{a} * b; }
    static Narrow low_product(Narrow a, Narrow b) {
        return static_cast<Word>(static_cast<std::uint64_t>(a) * static_cast<std::uint64_t>(b)) &
               radix_mask;
    }
};

/// F_Q of degree D, 1 or 5, on L limbs. Limb k of coordinate i is at index i L + k.
template <class Words, std::size_t L, std::size_t D>
class BaseField {
public:
    using Narrow = typename Words::Narrow;
    using Wide = typename Words::Wide;
    static constexpr std::size_t columns = Words::is_52_bit ? 2 * L : 2 * L - 1;

    /// Writes D * columns words. Each coordinate of a and b is below 32q in magnitude.
    static void multiply(Wide* __restrict out, const Narrow* a, const Narrow* b,
                         const Modulus& modulus) {
        if constexpr (D == 1) {
            multiply_differences(out, a, zero, b, zero, modulus);
        } else {
            // In the Gaussian normal basis, with e(i, j) = (a_i - a_j)(b_j - b_i), coordinate 0 is
            // e(0,3) + e(3,4) + e(4,1) + e(1,2) - a_0 b_0 and the others follow by rotation: the 15
            // products of the paper's Table 1.
            Wide adjacent[5][columns];
            Wide apart[5][columns];
#pragma GCC unroll 5
            for (std::size_t i = 0; i < 5; ++i) {
                const std::size_t at = i * L;
                const std::size_t next = (i + 1) % 5 * L;
                const std::size_t after = (i + 2) % 5 * L;
                multiply_differences(out + i * columns, a + at, zero, zero, b + at, modulus);
                multiply_differences(adjacent[i], a + at, a + next, b + next, b + at, modulus);
                multiply_differences(apart[i], a + at, a + after, b + after, b + at, modulus);
            }
#pragma GCC unroll 6
            for (std::size_t k = 0; k < columns; ++k) {
#pragma GCC unroll 5
                for (std::size_t i = 0; i < 5; ++i) {
                    out[i * columns + k] += adjacent[(i + 1) % 5][k] + adjacent[(i + 3) % 5][k] +
                                            apart[(i + 3) % 5][k] + apart[(i + 4) % 5][k];
                }
            }
        }
    }

    /// Montgomery's reduction of signed columns. It leaves every limb but the top one in 52 bits.
    static void reduce(Narrow* __restrict out, const Wide* product, const Modulus& modulus) {
        for (std::size_t i = 0; i < D; ++i) {
            reduce_coordinate(out + i * L, product + i * columns, modulus);
        }
    }

private:
    static constexpr Narrow zero[L] = {};

    /// a - b as the multiplier needs it. A multiple of q keeps it positive.
    [[gnu::always_inline]] static void difference(Narrow* out, const Narrow* a, const Narrow* b,
                                                  const Modulus& modulus) {
#pragma GCC unroll unrolling
        for (std::size_t k = 0; k < L; ++k) {
            if constexpr (Words::is_52_bit) {
                out[k] = a[k] + Words::constant(modulus.q[k] * (D == 1 ? 32 : 64)) - b[k];
                if (k > 0) out[k] += out[k - 1] >> radix_bits;
            } else {
                out[k] = a[k] - b[k];
            }
        }
    }

    /// (a - b)(c - d).
    [[gnu::always_inline]] static void multiply_differences(Wide* out, const Narrow* a,
                                                            const Narrow* b, const Narrow* c,
                                                            const Narrow* d,
                                                            const Modulus& modulus) {
        Narrow x[L];
        Narrow y[L];
        difference(x, a, b, modulus);
        difference(y, c, d, modulus);
        Wide high{};
#pragma GCC unroll unrolling
        for (std::size_t k = 0; k < columns; ++k) {
            Wide low = high;
            high = Wide{};
#pragma GCC unroll unrolling
            for (std::size_t i = 0; i < L; ++i) {
                if (i <= k && k - i < L) Words::multiply_add(low, high, x[i], y[k - i]);
            }
            out[k] = low;
        }
        // Left alone, GCC interleaves all 15 scalar products and spills what they share.
        if constexpr (!Words::is_52_bit && L > 1) asm("" : : "r"(out) : "memory");
    }

    [[gnu::always_inline]] static void reduce_coordinate(Narrow* out, const Wide* product,
                                                         const Modulus& modulus) {
        Narrow quotient[L];
        Wide carry{};
#pragma GCC unroll unrolling
        for (std::size_t k = 0; k < 2 * L; ++k) {
            Wide low = k < columns ? product[k] : Wide{};
            Wide high{};
#pragma GCC unroll unrolling
            for (std::size_t i = 0; i < L; ++i) {
                if (i < k && k - i < L) {
                    Words::multiply_add(low, high, quotient[i], Words::constant(modulus.q[k - i]));
                }
            }
            low += carry;
            if (k < L) {
                quotient[k] =
                    Words::low_product(Words::narrow(low), Words::constant(modulus.minus_inverse));
                Words::multiply_add(low, high, quotient[k], Words::constant(modulus.q[0]));
            } else {
                out[k - L] = Words::narrow(low) & (k + 1 < 2 * L ? radix_mask : Word{-1});
            }
            carry = (low >> radix_bits) + high;
        }
    }
};

} // namespace pkx::tower
