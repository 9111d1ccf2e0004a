#include "platform/machine.hpp"

#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <fstream>

#if defined(__x86_64__)
using _Bool = bool; // NOLINT(*-reserved-identifier, *-identifier-naming): the header is only C
#include <sys/platform/x86.h>
#endif

namespace pkx::platform {

int open_cycle_counter() {
    perf_event_attr event{};
    event.size = sizeof event;
    event.type = PERF_TYPE_HARDWARE;
    event.config = PERF_COUNT_HW_CPU_CYCLES;
    event.exclude_kernel = 1;
    event.exclude_hv = 1;
    return static_cast<int>(syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC));
}

std::optional<std::string> cpu_name() {
    std::ifstream info("/proc/cpuinfo");
    for (std::string line; std::getline(info, line);) {
        if (line.starts_with("model name")) return line.substr(line.find(':') + 1);
    }
    return std::nullopt;
}

// The C library has asked already, and in a virtual machine each question is a slow trap.
VectorExtensions vector_extensions() {
#if defined(__x86_64__)
    return {.avx2 = CPU_FEATURE_ACTIVE(AVX2) && CPU_FEATURE_ACTIVE(BMI2),
            .avx512 = CPU_FEATURE_ACTIVE(AVX512F) && CPU_FEATURE_ACTIVE(AVX512DQ) &&
                      CPU_FEATURE_ACTIVE(AVX512BW) && CPU_FEATURE_ACTIVE(AVX512VL),
            .ifma = CPU_FEATURE_ACTIVE(AVX512_IFMA)};
#else
    return {};
#endif
}

} // namespace pkx::platform
