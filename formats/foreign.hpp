#pragma once

#include "core/error.hpp"

namespace pkx {

/// Says what a file that is no pkx object seems to be, from its first bytes.
[[nodiscard]] Error not_a_pkx_object(std::string_view start);

} // namespace pkx
