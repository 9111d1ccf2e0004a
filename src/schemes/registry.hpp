// The one table of schemes.
#pragma once

#include "schemes/scheme.hpp"

namespace pkx {

constexpr std::string_view default_scheme_name = "xwing";

/// The scheme named FAMILY:PARAMETERS, or a bare family's default. It lives as long as the
/// process. An unknown name is a usage Error that suggests the nearest known one.
[[nodiscard]] const Scheme& find_scheme(std::string_view name);

/// The same for a name read from a file, where it must be canonical; any other is bad input.
[[nodiscard]] const Scheme& find_stored_scheme(std::string_view name);

/// A copy that has built none of its tables yet, as in a new process. It is for benchmarks.
[[nodiscard]] std::unique_ptr<Scheme> fresh_copy_of(const Scheme& scheme);

/// The names that pkx lists. Some families accept further parameters.
[[nodiscard]] std::vector<std::string> listed_scheme_names();

} // namespace pkx
