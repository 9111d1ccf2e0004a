// OpenBSD's bcrypt_pbkdf, with which OpenSSH protects secret keys.
#pragma once

#include "core/secret.hpp"

namespace pkx {

/// Blowfish indexes tables by secrets, so the cache sees a trace that depends on the passphrase.
/// That is the function's design, and is so in every implementation. `rounds` is at least 1.
[[nodiscard]] SecretBytes bcrypt_pbkdf_vartime(ByteView passphrase, ByteView salt,
                                               std::uint32_t rounds, std::size_t size);

} // namespace pkx
