// The Simple Matrix Encryption Scheme.
#pragma once

#include "schemes/scheme.hpp"

namespace pkx {

[[nodiscard]] std::unique_ptr<Scheme> make_smes(std::string_view parameters);

} // namespace pkx
