#include "platform/machine.hpp"

namespace pkx::platform {

int open_cycle_counter() {
    return -1;
}

std::optional<std::string> cpu_name() {
    return std::nullopt;
}

VectorExtensions vector_extensions() {
#if defined(__x86_64__)
    return {.avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"),
            .avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl"),
            .ifma = static_cast<bool>(__builtin_cpu_supports("avx512ifma"))};
#else
    return {};
#endif
}

} // namespace pkx::platform
