// Keys for the two-server calculator.
#pragma once

#include "schemes/scheme.hpp"

namespace pkx {

[[nodiscard]] std::unique_ptr<Scheme> make_calc(std::string_view parameters);

} // namespace pkx
