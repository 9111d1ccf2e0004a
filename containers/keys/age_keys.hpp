// age's keys, which Bech32 spells with a prefix for each type.
#pragma once

#include "containers/keys/context.hpp"
#include "containers/recipient.hpp"

namespace pkx::age {

[[nodiscard]] std::unique_ptr<Recipient> parse_recipient(std::string_view word,
                                                         const KeyContext& context);
[[nodiscard]] std::unique_ptr<Identity> parse_identity(std::string_view word,
                                                       const KeyContext& context);

} // namespace pkx::age
