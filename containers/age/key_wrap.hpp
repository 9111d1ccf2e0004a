// What age's stanzas share: HKDF with SHA-256, and the file key under ChaCha20-Poly1305.
#pragma once

#include "containers/age/stanza.hpp"
#include "stream/aead.hpp"

namespace pkx::age {

using Key = Secret<struct KeyRole>;

/// The data of a recipient or an identity, or a bad-input Error if it has another size.
[[nodiscard]] ByteView key_of_size(ByteView key, std::size_t size);

[[nodiscard]] Key hkdf_extract(ByteView salt, ByteView input);
void hkdf_expand(const Key& key, std::string_view info, MutableByteView out);
[[nodiscard]] Key hkdf(ByteView input, ByteView salt, std::string_view info);

/// A stanza's body of any other size must be refused before it is tried.
constexpr std::size_t wrapped_key_size = FileKey::size + Aead::tag_size;

[[nodiscard]] SecretBytes wrap_key(const Key& key, const FileKey& file_key,
                                   const Nonce& nonce = {});
[[nodiscard]] std::optional<FileKey> unwrap_key(const Key& key, ByteView body,
                                                const Nonce& nonce = {});

/// The file key from the first stanza of this type that `attempt` opens.
template <class Attempt>
std::optional<FileKey> try_each(const Stanzas& stanzas, std::string_view type,
                                const Attempt& attempt) {
    for (const Stanza& stanza : stanzas) {
        if (stanza.type != type) continue;
        if (std::optional<FileKey> key = attempt(stanza)) return key;
    }
    return std::nullopt;
}

} // namespace pkx::age
