// age's recipients for hardware keys. A tag lets a token see which stanza is its own before it asks
// for a touch or a PIN. Their identities belong to plugins.
#pragma once

#include "containers/recipient.hpp"

namespace pkx::age {

constexpr std::string_view tagged_recipient_prefix = "age1tag";
constexpr std::string_view tagged_hybrid_recipient_prefix = "age1tagpq";

/// p256tagv2, from a compressed point.
[[nodiscard]] std::unique_ptr<Recipient> tagged_recipient(ByteView public_key);
/// mlkem768p256tagv2, from an ML-KEM-768 key and an uncompressed point.
[[nodiscard]] std::unique_ptr<Recipient> tagged_hybrid_recipient(ByteView public_key);

} // namespace pkx::age
