// age's post-quantum recipient, mlkem768x25519: X-Wing inside HPKE. Its identity is an xwing key.
#pragma once

#include "containers/age/key_wrap.hpp"
#include "containers/recipient.hpp"

namespace pkx::age {

constexpr std::string_view hybrid_type = "mlkem768x25519";
constexpr std::string_view hybrid_recipient_prefix = "age1pq";
constexpr std::string_view hybrid_identity_prefix = "AGE-SECRET-KEY-PQ-";

/// As age1pq1...
[[nodiscard]] std::string spell_hybrid(ByteView kem_key);
[[nodiscard]] std::unique_ptr<Recipient> hybrid_recipient(ByteView kem_key);

[[nodiscard]] Wrapped wrap_hybrid(ByteView kem_key, const FileKey& key, Rng& rng);
[[nodiscard]] std::optional<FileKey> unwrap_hybrid(ByteView secret_key, const Stanza& stanza);

} // namespace pkx::age
