// Ed25519 (RFC 8032), from libsodium.
#pragma once

#include "schemes/scheme.hpp"

namespace pkx {

[[nodiscard]] std::unique_ptr<Scheme> make_ed25519(std::string_view parameters);

} // namespace pkx
