// Constant-time inversion in F_q by the division steps of Bernstein and Yang, "Fast constant-time
// gcd computation and modular inversion".
#pragma once

#include "arith/tower/base_field.hpp"
#include "core/ct.hpp"

#include <algorithm>

namespace pkx::tower {

/// What 52 division steps do to (f, g), times 2^52.
struct Transition {
    Word to_f[2];
    Word to_g[2];
};

/// The steps depend only on the low limbs. Unsigned words let the high bits wrap.
inline Transition division_steps(Word& delta, std::uint64_t f, std::uint64_t g) {
    std::uint64_t u = 1, v = 0, s = 0, t = 1;
    auto minus_delta = static_cast<std::uint64_t>(-delta);
    for (std::size_t step = 0; step < radix_bits; ++step) {
        const std::uint64_t positive = ct::barrier(static_cast<Word>(minus_delta) >> 63);
        const std::uint64_t odd = ct::barrier(0 - (g & 1));
        const std::uint64_t swap = positive & odd;
        g += ((f ^ positive) - positive) & odd;
        s += ((u ^ positive) - positive) & odd;
        t += ((v ^ positive) - positive) & odd;
        f += g & swap;
        u = 2 * (u + (s & swap));
        v = 2 * (v + (t & swap));
        g >>= 1;
        minus_delta = (minus_delta ^ swap) + ~swap;
    }
    delta = -static_cast<Word>(minus_delta);
    return {{static_cast<Word>(u), static_cast<Word>(v)},
            {static_cast<Word>(s), static_cast<Word>(t)}};
}

/// (row[0] a + row[1] b) / 2^52 modulo q. Where that division is exact, so is the result.
template <std::size_t L>
void combine(Word* out, const Word (&row)[2], const Word* a, const Word* b,
             const Modulus& modulus) {
    using Wide = ScalarWords::Wide;
    Wide sum = Wide{row[0]} * a[0] + Wide{row[1]} * b[0];
    const Wide multiple = ScalarWords::low_product(static_cast<Word>(sum), modulus.minus_inverse);
    sum = (sum + multiple * modulus.q[0]) >> radix_bits;
    for (std::size_t k = 1; k < L; ++k) {
        sum += Wide{row[0]} * a[k] + Wide{row[1]} * b[k] + multiple * modulus.q[k];
        out[k - 1] = static_cast<Word>(sum) & radix_mask;
        sum >>= radix_bits;
    }
    out[L - 1] = static_cast<Word>(sum);
}

/// The Montgomery form of 1/symbol, or of zero for zero. Each round adds at most q to its
/// magnitude, which stays far inside the headroom.
template <std::size_t L>
void invert_symbol(Word* out, const Word* symbol, const Modulus& modulus) {
    // Throughout, d symbol = f R and e symbol = g R modulo q.
    struct State {
        Word f[L], g[L], d[L], e[L];
    } now{};
    std::copy_n(modulus.q, L, now.f);
    std::copy_n(symbol, L, now.g);
    std::copy_n(modulus.one, L, now.e);
    Word delta = 1;
    const std::size_t enough = (49 * modulus.bits + 80) / 17; // their bound on the steps
    for (std::size_t steps = 0; steps < enough; steps += radix_bits) {
        const Transition transition = division_steps(delta, now.f[0], now.g[0]);
        const State before = now;
        combine<L>(now.f, transition.to_f, before.f, before.g, modulus);
        combine<L>(now.g, transition.to_g, before.f, before.g, modulus);
        combine<L>(now.d, transition.to_f, before.d, before.e, modulus);
        combine<L>(now.e, transition.to_g, before.d, before.e, modulus);
    }
    const Word negative = now.f[L - 1] >> 63; // f is now 1 or -1
    for (std::size_t k = 0; k < L; ++k) out[k] = (now.d[k] ^ negative) - negative;
}

} // namespace pkx::tower
