// Eight lanes on AVX-512 IFMA, with 52-bit digits; and one number along its vectors.
#include "arith/modexp/lane_kernels.hpp"

#include <immintrin.h>

// GCC 12 takes the deliberately undefined operands inside its own intrinsics for mistakes.
#if !defined(__clang__)
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

namespace pkx::modexp {
namespace {

using Vector = __m512i;

constexpr std::size_t lanes = 8;
constexpr std::size_t digit_bits = 52;
constexpr Word digit_mask = (Word{1} << digit_bits) - 1;

PKX_INLINE Vector broadcast(Word word) {
    return _mm512_set1_epi64(static_cast<long long>(word));
}
PKX_INLINE Vector add_low(Vector sum, Vector a, Vector b) {
    return _mm512_madd52lo_epu64(sum, a, b);
}
PKX_INLINE Vector add_high(Vector sum, Vector a, Vector b) {
    return _mm512_madd52hi_epu64(sum, a, b);
}

struct EightLanes {
    using Vector = __m512i;

    static constexpr std::size_t count = lanes;
    /// A tile's sums and one operand fill the registers. Operands below 16 m give a result below
    /// 3 m.
    static constexpr DigitRules rules{
        .widest = digit_bits, .splits_products = true, .tile = 10, .spare_bits = 8};

    explicit EightLanes(Radix /*radix*/) {}

    PKX_INLINE static Vector load(const Word* words, std::size_t i) {
        return _mm512_loadu_si512(words + lanes * i);
    }
    PKX_INLINE static void store(Word* words, std::size_t i, Vector value) {
        _mm512_storeu_si512(words + lanes * i, value);
    }
    PKX_INLINE static Vector pinned(Vector value) {
        asm("" : "+v"(value));
        return value;
    }
    PKX_INLINE static Vector matches(Vector values, Word wanted) {
        return _mm512_movm_epi64(_mm512_cmpeq_epu64_mask(values, broadcast(wanted)));
    }
    PKX_INLINE static Vector choose(const Word* digits, Vector indices) {
        static_assert(1U << shared_window == 2 * lanes);
        return _mm512_permutex2var_epi64(load(digits, 0), indices, load(digits, 1));
    }
    PKX_INLINE static void add_product(Vector* sums, Vector a, Vector b) {
        sums[0] = add_low(sums[0], a, b);
        sums[1] = add_high(sums[1], a, b);
    }
    PKX_INLINE static Vector low_product(Vector a, Vector b) { return add_low(Vector{}, a, b); }
    PKX_INLINE static Vector digit_of(Vector sum) { return sum & broadcast(digit_mask); }
    PKX_INLINE static Vector carry_of(Vector sum) { return _mm512_srli_epi64(sum, digit_bits); }
};

using L = EightLanes;
using Kernels = LaneKernels<L>;

constexpr Radix longest = L::rules.radix_for(longest_modulus);
static_assert(longest.digit_bits == digit_bits, "the instructions know no other width");
static_assert(longest.digits % lanes == 0);

/// Carries through a wide number. One round leaves carries of a single bit; an integer addition of
/// the masks of lanes that make a carry and lanes that pass one on then ripples them.
PKX_INLINE void store_carried(Word* out, const Vector* sums, std::size_t vectors) {
    const Vector full = broadcast(digit_mask);
    Vector below{};
    unsigned ripple = 0;
    PKX_UNROLLED for (std::size_t v = 0; v < vectors; ++v) {
        const Vector carries = L::carry_of(sums[v]);
        const Vector sum = L::digit_of(sums[v]) + _mm512_alignr_epi64(carries, below, lanes - 1);
        below = carries;
        const unsigned makes = _mm512_cmpgt_epu64_mask(sum, full);
        const unsigned passes = _mm512_cmpeq_epu64_mask(sum, full);
        ripple = (ripple >> lanes) + 2 * makes + passes;
        const auto takes = static_cast<__mmask8>(ripple ^ passes);
        L::store(out, v, L::digit_of(_mm512_mask_sub_epi64(sum, takes, sum, broadcast(~Word{0}))));
    }
}

/// The time of a lone product is the latency from one quotient digit to the next. So all rows but
/// the last drop the low digit q and add q 2^-52, which needs no multiplication to find q.
/// `Fixed` is the number of vectors, or zero where they are too many for the registers.
template <std::size_t Fixed>
void scan_rows(Word* out, const Word* a, const Word* b, const WideModulus m) {
    const std::size_t vectors = Fixed != 0 ? Fixed : (m.radix.digits + lanes - 1) / lanes;
    Vector sums[(Fixed != 0 ? Fixed : longest.digits / lanes) + 1];
    const auto low_digit = [&] { return _mm512_broadcastq_epi64(_mm512_castsi512_si128(sums[0])); };
    const auto low_carry = [&] { return _mm512_maskz_srli_epi64(1, sums[0], digit_bits); };
    const auto shifted = [&](std::size_t v) {
        return _mm512_alignr_epi64(sums[v + 1], sums[v], 1);
    };

    Vector digit = broadcast(b[0]);
    Vector last_q{}; // high halves belong one digit up, so they are added one row late
    PKX_UNROLLED for (std::size_t v = 0; v < vectors; ++v) {
        sums[v] = add_low(Vector{}, L::load(a, v), digit);
    }
    sums[vectors] = Vector{};
    for (std::size_t row = 1; row < m.radix.digits; ++row) {
        const Vector next_digit = broadcast(b[row]);
        const Vector q = low_digit();
        const Vector carry = low_carry();
        PKX_UNROLLED for (std::size_t v = 0; v < vectors; ++v) {
            const Vector factor = L::load(a, v);
            const Vector inverse = L::load(m.digit_inverse, v);
            Vector fresh = add_low(add_high(Vector{}, factor, digit), factor, next_digit);
            fresh = add_low(add_high(fresh, inverse, last_q), inverse, q);
            sums[v] = (v == 0 ? L::pinned(shifted(v) + carry) : shifted(v)) + fresh;
        }
        digit = next_digit;
        last_q = q;
    }

    const Vector q = add_low(Vector{}, low_digit(), broadcast(m.negated_inverse));
    PKX_UNROLLED for (std::size_t v = 0; v < vectors; ++v) {
        sums[v] = add_low(sums[v], L::load(m.modulus, v), q);
    }
    const Vector carry = low_carry();
    PKX_UNROLLED for (std::size_t v = 0; v < vectors; ++v) {
        Vector fresh = add_high(Vector{}, L::load(a, v), digit);
        fresh = add_high(fresh, L::load(m.digit_inverse, v), last_q);
        sums[v] = shifted(v) + add_high(fresh, L::load(m.modulus, v), q);
    }
    sums[0] += carry;
    store_carried(out, sums, vectors);
}

void multiply_wide(Word* out, const Word* a, const Word* b, const WideModulus& m) {
    static constexpr decltype(&scan_rows<0>) by_tiles[]{scan_rows<0>, scan_rows<2>, scan_rows<3>,
                                                        scan_rows<4>, scan_rows<5>, scan_rows<7>,
                                                        scan_rows<8>, scan_rows<9>, scan_rows<10>};
    const std::size_t tiles = m.radix.digits / L::rules.tile;
    by_tiles[tiles < sizeof by_tiles / sizeof *by_tiles ? tiles : 0](out, a, b, m);
}

Cycles lane_cycles(double digits) {
    const double product = digits * (2 * digits + 8);
    return {product, 0.8 * product};
}

Cycles wide_cycles(double digits) {
    const double product = digits * (digits > 33 ? digits / 3 : 11) + 70;
    return {product, product};
}

} // namespace

constinit const VectorUnit ifma_unit{
    .implementation = Implementation::avx512_ifma,
    .lanes = lanes,
    .rules = L::rules,
    .multiply_lanes = Kernels::multiply,
    .lane_cycles = lane_cycles,
    .workspace_size = [](std::size_t /*digits*/) { return std::size_t{0}; },
    .prepare_wide = [](const WideModulus& /*m*/) {},
    .multiply_wide = multiply_wide,
    .wide_cycles = wide_cycles,
    .scan_table = Kernels::scan_table,
    .permute_table = Kernels::permute_table};

} // namespace pkx::modexp
