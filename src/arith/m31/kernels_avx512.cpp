#include "arith/m31/lane_kernels.hpp"

#include <immintrin.h>

namespace pkx::m31 {
namespace {

// Full masks compile to the plain instructions, whose own intrinsics draw false warnings from
// GCC 12.
struct EightLanes {
    using Vector [[gnu::vector_size(64)]] = std::uint64_t;

    static Vector broadcast(Element e) { return Vector(_mm512_set1_epi32(static_cast<int>(e))); }
    static Vector load_odd(const Element* from) {
        return Vector(_mm512_maskz_movehdup_ps(0xffff, _mm512_loadu_ps(from)));
    }
    static Vector multiply(Vector a, Vector b) {
        return Vector(_mm512_maskz_mul_epu32(0xff, __m512i(a), __m512i(b)));
    }
    static Vector reduce_once(Vector v) {
        const __m512i less = _mm512_sub_epi32(__m512i(v), __m512i(broadcast(p)));
        return Vector(_mm512_maskz_min_epu32(0xffff, __m512i(v), less));
    }
    static std::uint64_t sum(Vector v) {
        v += __builtin_shufflevector(v, v, 4, 5, 6, 7, 0, 1, 2, 3);
        v += __builtin_shufflevector(v, v, 2, 3, 0, 1, 6, 7, 4, 5);
        return (v + __builtin_shufflevector(v, v, 1, 0, 3, 2, 5, 4, 7, 6))[0];
    }
};

} // namespace

constinit const Kernels avx512_kernels = LaneKernels<EightLanes>::table();

} // namespace pkx::m31
