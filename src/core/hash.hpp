// Labelled hashing and key derivation, all on SHA-256.
#pragma once

#include "core/random.hpp"
#include "core/sha2.hpp"

namespace pkx {

using Digest = std::array<std::uint8_t, 32>;

/// SHA-256 of a sequence of parts, each after its u64 length. The first part is "pkx/1/" and the
/// label, so no two uses can collide. A copy continues from the same prefix.
class Hash {
public:
    explicit Hash(std::string_view label);

    Hash& add(ByteView part);
    Hash& add(std::string_view part) { return add(bytes_of(part)); }
    Hash& add(std::uint64_t part) { return add(bytes_of(std::array{part})); }

    [[nodiscard]] Digest digest() const;

    template <class Key>
    [[nodiscard]] Key key() const {
        Key result;
        finish(result.mutable_view());
        return result;
    }

    /// Output of any length.
    [[nodiscard]] Rng stream() const { return Rng(key<Seed>()); }

private:
    void finish(std::span<std::uint8_t, 32> out) const;

    Sha2 state_{Sha2::Width::bits_256};
};

/// Long content is hashed in leaves, so that every core can take part.
constexpr std::size_t leaf_size = 256 * KiB;

/// Plain SHA-256.
[[nodiscard]] Digest leaf_digest(ByteView leaf);

/// Hash(type, scheme, the digest of each leaf of body). It is every object's checksum, and thereby
/// a public key's fingerprint and a payload's context: each is hashed only once.
[[nodiscard]] Digest object_digest(std::string_view type, std::string_view scheme, ByteView body);

} // namespace pkx
