// The portable back end, and the choice between back ends.
#include "arith/m31/lane_kernels.hpp"
#include "core/cpu.hpp"
#include "core/observation.hpp"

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

const Kernels& noted(Implementation implementation, const Kernels& chosen) {
    note_running(implementation);
    return chosen;
}

} // namespace

constinit const Kernels portable_kernels = LaneKernels<OneLane>::table();

const Kernels& kernels() {
#if defined(__x86_64__)
    const Backend chosen = backend();
    if (chosen == Backend::avx512) return noted(Implementation::avx512, avx512_kernels);
    if (chosen == Backend::avx2) return noted(Implementation::avx2, avx2_kernels);
#endif
    return noted(Implementation::portable, portable_kernels);
}

} // namespace pkx::m31
