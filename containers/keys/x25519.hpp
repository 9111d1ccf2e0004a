// age's classical recipient.
#pragma once

#include "containers/recipient.hpp"

namespace pkx::age {

constexpr std::string_view x25519_recipient_prefix = "age";
constexpr std::string_view x25519_identity_prefix = "AGE-SECRET-KEY-";

[[nodiscard]] std::unique_ptr<Recipient> x25519_recipient(ByteView public_key);
[[nodiscard]] std::unique_ptr<Identity> x25519_identity(ByteView secret_key);

} // namespace pkx::age
