// A list of ElGamal ciphertexts, as the proofs take it.
#pragma once

#include "protocols/elements.hpp"

namespace pkx::proofs {

/// The elements serve the arithmetic, and their encoding the hashes.
template <ProtocolGroup G>
struct Ciphertexts {
    /// Anything but `count` ciphertexts of this group is a bad-input Error.
    [[nodiscard]] static Ciphertexts read(const G& group, ByteView bytes, std::size_t count) {
        return {read_list(group, bytes, 2 * count), to_bytes(bytes)};
    }
    /// From d, then e, of each ciphertext.
    [[nodiscard]] static Ciphertexts publish(const G& group, Elements<G> list) {
        Bytes bytes = publish_list(group, list);
        return {std::move(list), std::move(bytes)};
    }

    [[nodiscard]] std::size_t size() const { return elements.size() / 2; }
    [[nodiscard]] const typename G::Element& d(std::size_t i) const { return elements[2 * i]; }
    [[nodiscard]] const typename G::Element& e(std::size_t i) const { return elements[2 * i + 1]; }

    Elements<G> elements;
    Bytes encoding;
};

} // namespace pkx::proofs
