// Hashed ElGamal modulo a composite.
#pragma once

#include "schemes/scheme.hpp"

namespace pkx {

[[nodiscard]] std::unique_ptr<Scheme> make_hashed_elgamal(std::string_view parameters);

} // namespace pkx
