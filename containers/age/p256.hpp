// The sender's half of Diffie-Hellman on P-256, from libcrypto. Points are spelled as in SEC 1.
#pragma once

#include "core/random.hpp"

namespace pkx::age::p256 {

constexpr std::size_t compressed_size = 33;
constexpr std::size_t uncompressed_size = 65;

class PublicKey {
public:
    /// In either spelling. A bad-input Error unless it is a point of the curve.
    explicit PublicKey(ByteView encoded);

    [[nodiscard]] ByteView uncompressed() const { return point_; }

    struct Agreement {
        Bytes share;        ///< uncompressed
        SecretBytes secret; ///< the x-coordinate
    };
    /// With a fresh ephemeral key.
    [[nodiscard]] Agreement agree(Rng& rng) const;

private:
    Bytes point_;
};

} // namespace pkx::age::p256
