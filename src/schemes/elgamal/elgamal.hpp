// ElGamal encryption and signatures.
#pragma once

#include "schemes/scheme.hpp"

namespace pkx {

[[nodiscard]] std::unique_ptr<Scheme> make_elgamal(std::string_view parameters);

} // namespace pkx
