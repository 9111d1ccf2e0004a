// What the system tells of the processor.
#pragma once

#include <optional>
#include <string>

namespace pkx::platform {

/// A descriptor from which each read gives this thread's cycles so far, in 64 bits. It is -1 in
/// most virtual machines, and where the system has no such counter or forbids it.
[[nodiscard]] int open_cycle_counter();

[[nodiscard]] std::optional<std::string> cpu_name();

/// The instructions that both the processor and the system support.
struct VectorExtensions {
    bool avx2 = false;   ///< with BMI2
    bool avx512 = false; ///< F, DQ, BW and VL
    bool ifma = false;
};

[[nodiscard]] VectorExtensions vector_extensions();

} // namespace pkx::platform
