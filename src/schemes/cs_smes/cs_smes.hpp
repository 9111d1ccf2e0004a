// Cramer-Shoup and SMES combined, so that a file stays closed while either holds.
#pragma once

#include "schemes/scheme.hpp"

namespace pkx {

[[nodiscard]] std::unique_ptr<Scheme> make_cs_smes(std::string_view parameters);

} // namespace pkx
