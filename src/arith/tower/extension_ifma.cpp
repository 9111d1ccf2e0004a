#include "arith/tower/extension.hpp"

#include <immintrin.h>

namespace pkx::tower {
namespace {

using Vector [[gnu::vector_size(64)]] = long long;

struct IfmaWords {
    using Narrow = Vector;
    using Wide = Vector;
    static constexpr bool is_52_bit = true;

    static Vector constant(Word value) { return _mm512_set1_epi64(value); }
    static Vector narrow(Vector value) { return value; }
    static void multiply_add(Vector& low, Vector& high, Vector a, Vector b) {
        low = _mm512_madd52lo_epu64(low, a, b);
        high = _mm512_madd52hi_epu64(high, a, b);
    }
    static Vector low_product(Vector a, Vector b) { return _mm512_madd52lo_epu64(Vector{}, a, b); }
};

struct IfmaLanes {
    using Words = IfmaWords;
    using Row = Vector;
    static constexpr std::size_t passes = 1;
    static constexpr __mmask8 coefficients = 0x3f;

    static Row load(const Word* row) { return _mm512_loadu_si512(row); }
    static Row load(const Word* row, const Word* order) {
        return _mm512_maskz_permutexvar_epi64(coefficients, load(order), load(row));
    }
    static void store(Word* row, Row value) {
        _mm512_storeu_si512(row, _mm512_maskz_mov_epi64(coefficients, value));
    }

    template <std::size_t N>
    static Row gather(const Vector (&from)[passes][N], std::size_t k) {
        return from[0][k];
    }
    template <std::size_t N>
    static void scatter(Vector (&to)[passes][N], std::size_t k, Row value) {
        to[0][k] = value;
    }

    template <int... Index>
    static Row pick(Row x, Row y) {
        unsigned kept = 0;
        unsigned lane = 0;
        ((kept |= (Index >= 0 ? 1U : 0U) << lane++), ...);
        const Vector order{Index...};
        if constexpr (((Index < 8) && ...)) {
            return _mm512_maskz_permutexvar_epi64(static_cast<__mmask8>(kept), order, x);
        } else {
            return _mm512_maskz_permutex2var_epi64(static_cast<__mmask8>(kept), x, order, y);
        }
    }
};

template <std::size_t L, std::size_t D>
using Kernels = Extension<IfmaLanes, L, D>;

} // namespace

ExtensionKernel ifma_kernel(std::size_t shape) {
    return kernel_for<Kernels>(shape);
}

} // namespace pkx::tower
