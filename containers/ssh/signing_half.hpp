// The Ed25519 key inside an xwing or an ed25519 key, as an SSH key.
//
// Neither kind of signature can pass for the other: pkx's own sign exactly 32 bytes, and OpenSSH's
// always more.
#pragma once

#include "formats/ssh/secret_key.hpp"
#include "schemes/keys.hpp"

namespace pkx::ssh {

[[nodiscard]] bool has_signing_half(const Scheme& scheme);

/// A usage Error for a key that has none.
[[nodiscard]] PublicKey signing_half(const pkx::PublicKey& key);
[[nodiscard]] SecretKey signing_half(const pkx::SecretKey& key);

} // namespace pkx::ssh
