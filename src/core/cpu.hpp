// Which vector kernels run. Every back end gives the same bytes.
#pragma once

#include <string_view>
#include <vector>

namespace pkx {

enum class Backend { portable, avx2, avx512 };

[[nodiscard]] std::string_view name_of(Backend backend);

/// Those that this CPU can run, slowest first.
[[nodiscard]] std::vector<Backend> available_backends();

/// The fastest available one, unless another was set.
[[nodiscard]] Backend backend();

/// Takes effect for keys loaded afterwards. `choice` must be available.
void set_backend(Backend choice);

/// Whether the back end is avx512 on a CPU that also has the 52-bit multiplier.
[[nodiscard]] bool use_ifma();

} // namespace pkx
