#include "arith/m31/lane_kernels.hpp"

#include <immintrin.h>

namespace pkx::m31 {
namespace {

struct FourLanes {
    using Vector [[gnu::vector_size(32)]] = std::uint64_t;

    static Vector broadcast(Element e) { return Vector(_mm256_set1_epi32(static_cast<int>(e))); }
    static Vector load_odd(const Element* from) {
        return Vector(_mm256_movehdup_ps(_mm256_loadu_ps(reinterpret_cast<const float*>(from))));
    }
    static Vector multiply(Vector a, Vector b) {
        return Vector(_mm256_mul_epu32(__m256i(a), __m256i(b)));
    }
    static Vector reduce_once(Vector v) {
        const __m256i less = _mm256_sub_epi32(__m256i(v), __m256i(broadcast(p)));
        return Vector(_mm256_min_epu32(__m256i(v), less));
    }
    static std::uint64_t sum(Vector v) {
        v += __builtin_shufflevector(v, v, 2, 3, 0, 1);
        return (v + __builtin_shufflevector(v, v, 1, 0, 3, 2))[0];
    }
};

} // namespace

constinit const Kernels avx2_kernels = LaneKernels<FourLanes>::table();

} // namespace pkx::m31
