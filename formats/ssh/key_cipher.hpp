// The ciphers that protect SSH secret keys. pkx only ever decrypts with them.
#pragma once

#include "core/secret.hpp"

#include <optional>

namespace pkx::ssh {

struct KeyCipher {
    /// By OpenSSH's name or by PEM's. An unknown one is a bad-input Error.
    [[nodiscard]] static const KeyCipher& named(std::string_view name);

    /// `secret` is the key, then the IV. Padding is left in place. Empty if the tag is wrong.
    [[nodiscard]] std::optional<SecretBytes> decrypt(ByteView secret, ByteView sealed,
                                                     ByteView tag) const;

    std::string_view ssh_name;
    const char* pem_name; ///< which is also libcrypto's; null for OpenSSH's own construction
    std::size_t key_size;
    std::size_t iv_size;
    std::size_t block_size;
    std::size_t tag_size = 0;
};

} // namespace pkx::ssh
