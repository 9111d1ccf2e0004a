// Base64 (RFC 4648) with no white space. Only the canonical spelling decodes.
#pragma once

#include "core/secret.hpp"

#include <optional>

namespace pkx {

/// Padded. libsodium's constant-time codec serves secrets. libcrypto's is several times faster, and
/// serves whatever else is long enough to repay loading it.
struct Base64 {
    bool secret;

    static constexpr std::size_t encoded_size(std::size_t bytes) {
        return 4 * divide_rounding_up(bytes, 3);
    }

    /// `out` holds encoded_size() + 1 characters, the last for a terminator.
    void encode(ByteView bytes, std::span<char> out) const;
    [[nodiscard]] std::string encode(ByteView bytes) const;

    /// `out` holds three bytes for every four characters. Returns how many were decoded.
    [[nodiscard]] std::optional<std::size_t> decode(std::string_view text,
                                                    MutableByteView out) const;
    [[nodiscard]] std::optional<Buffer> decode(std::string_view text) const;

private:
    [[nodiscard]] bool is_for_libsodium(std::size_t size) const;
};

/// Without padding, as age writes it, and in constant time.
[[nodiscard]] std::string to_unpadded_base64(ByteView bytes);
[[nodiscard]] std::optional<SecretBytes> from_unpadded_base64(std::string_view text);

} // namespace pkx
