// What a benchmark ran on.
#pragma once

#include <string>

namespace pkx::cli {

struct CoreClock {
    double cycles_per_ns;
    bool counted; ///< by the CPU; otherwise estimated from a chain of one-cycle additions
};

/// Measured once. A time multiplied by it is a number of core cycles.
[[nodiscard]] const CoreClock& core_clock();

[[nodiscard]] std::string cpu_name();
[[nodiscard]] std::string system_name();

} // namespace pkx::cli
