#include "core/cpu.hpp"

#include <atomic>

#if defined(__x86_64__)
#define PKX_CPU_HAS(feature) __builtin_cpu_supports(feature)
#else
#define PKX_CPU_HAS(feature) false
#endif

namespace pkx {
namespace {

std::atomic<Backend>& current() {
    static std::atomic<Backend> chosen = available_backends().back();
    return chosen;
}

} // namespace

std::string_view name_of(Backend backend) {
    if (backend == Backend::avx512) return "avx512";
    return backend == Backend::avx2 ? "avx2" : "portable";
}

std::vector<Backend> available_backends() {
    std::vector<Backend> backends{Backend::portable};
    if (!PKX_CPU_HAS("avx2") || !PKX_CPU_HAS("bmi2")) return backends;
    backends.push_back(Backend::avx2);
    if (PKX_CPU_HAS("avx512f") && PKX_CPU_HAS("avx512dq") && PKX_CPU_HAS("avx512bw") &&
        PKX_CPU_HAS("avx512vl")) {
        backends.push_back(Backend::avx512);
    }
    return backends;
}

Backend backend() {
    return current();
}

void set_backend(Backend choice) {
    current() = choice;
}

bool use_ifma() {
    return backend() == Backend::avx512 && PKX_CPU_HAS("avx512ifma");
}

} // namespace pkx
