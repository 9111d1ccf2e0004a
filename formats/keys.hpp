// Keys as objects.
#pragma once

#include "formats/envelope.hpp"
#include "stream/passphrase.hpp"

#include <variant>

namespace pkx {

/// It views the key's bytes.
[[nodiscard]] Object object_of(const PublicKey& key);

/// From a reader that holds a public key. The body moves into it without a copy.
[[nodiscard]] PublicKey public_key_from(EnvelopeReader& reader);
[[nodiscard]] PublicKey read_public_key(Source& source);

using StoredSecretKey = std::variant<SecretKey, ProtectedKey>;

[[nodiscard]] const Scheme& scheme_of(const StoredSecretKey& key);
[[nodiscard]] Fingerprint fingerprint_of(const StoredSecretKey& key);
/// From a reader that holds a secret or a protected key.
[[nodiscard]] StoredSecretKey secret_key_from(const EnvelopeReader& reader);

/// Without a format: JSON, or binary for a large key.
[[nodiscard]] Format key_format(std::size_t key_size, std::optional<Format> chosen);
void write_secret_key(Sink& out, const StoredSecretKey& key, std::optional<Format> format);

/// From a line that `pkx pubkey --line` printed.
[[nodiscard]] PublicKey parse_public_key(std::string_view line);

} // namespace pkx
