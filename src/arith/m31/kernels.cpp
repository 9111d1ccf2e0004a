// The portable back end, and the choice between back ends.
#include "arith/m31/lane_kernels.hpp"
#include "core/cpu.hpp"

namespace pkx::m31 {
namespace {

struct OneLane {
    using Vector = std::uint64_t;

    static Vector broadcast(Element e) { return e | (Vector{e} << 32); }
    static Vector load_odd(const Element* from) { return from[1]; }
    static Vector multiply(Vector a, Vector b) { return (a & UINT32_MAX) * (b & UINT32_MAX); }
    static Vector reduce_once(Vector v) {
        return (v + (((v + broadcast(1)) >> 31) & broadcast(1))) & broadcast(p);
    }
    static std::uint64_t sum(Vector v) { return v; }
};

} // namespace

constinit const Kernels portable_kernels = LaneKernels<OneLane>::table();

const Kernels& kernels() {
#if defined(__x86_64__)
    const Backend chosen = backend();
    if (chosen == Backend::avx512) return avx512_kernels;
    if (chosen == Backend::avx2) return avx2_kernels;
#endif
    return portable_kernels;
}

} // namespace pkx::m31
