// The bulk ciphers. Both take a 32-byte key and a 12-byte nonce, and add a 16-byte tag.
#pragma once

#include "core/bytes.hpp"

#include <memory>

struct gcry_cipher_handle;

namespace pkx {

using Nonce = std::array<std::uint8_t, 12>;

/// A keyed cipher, for one thread. Copies share its state.
class Aead {
public:
    enum class Algorithm { aes_256_gcm, chacha20_poly1305 };
    static constexpr std::size_t key_size = 32;
    static constexpr std::size_t tag_size = 16;

    Aead(Algorithm algorithm, std::span<const std::uint8_t, key_size> key);

    /// Writes plain.size() + tag_size bytes.
    void seal(const Nonce& nonce, ByteView plain, MutableByteView out) const;
    /// Writes sealed.size() - tag_size bytes, which are not to be used if it returns false.
    [[nodiscard]] bool open(const Nonce& nonce, ByteView sealed, MutableByteView out) const;

private:
    std::shared_ptr<gcry_cipher_handle> handle_;
};

} // namespace pkx
