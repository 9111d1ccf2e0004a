// Group elements under an elgamal key: a tally's ciphertexts, or a key agreement's message.
#pragma once

#include "core/error.hpp"
#include "schemes/keys.hpp"

namespace pkx {

/// Lists are held in memory, where an element of a large torus takes about 1 KiB.
constexpr std::size_t most_list_items = 1'000'000;
[[nodiscard]] Error list_too_long();

/// The scheme that a stored protocol message names. Any but an elgamal one is bad input.
[[nodiscard]] const Scheme& find_stored_group(std::string_view name);

struct KeyedList {
    /// Checks the count against the limit. The elements are validated when they are used.
    [[nodiscard]] static KeyedList decode(const Scheme& scheme, ByteView body);
    [[nodiscard]] SecretBytes encode() const;

    /// A wrong-key Error unless the list is under this key.
    void require_key(const Scheme& key_scheme, const Fingerprint& fingerprint) const;

    const Scheme* scheme;
    Fingerprint recipient;
    std::size_t count; ///< of items: a ciphertext is two elements, and an agreed key one
    Bytes elements;
};

/// How many bytes that many elements of an elgamal scheme's group take, but for rare flags.
[[nodiscard]] std::size_t list_size(const Scheme& scheme, std::size_t elements);

/// Refuses a count of zero, or one past the limit.
void require_list_length(std::size_t count);

/// Enough of a fingerprint to tell keys apart in a message.
[[nodiscard]] std::string abbreviated(const Digest& digest);

} // namespace pkx
