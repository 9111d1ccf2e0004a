// Keys that a program named age-plugin-NAME works for: hardware tokens, TPMs, agents.
#pragma once

#include "containers/keys/context.hpp"
#include "containers/recipient.hpp"
#include "formats/bech32.hpp"

namespace pkx::age {

/// From age1NAME1...; null if the prefix is not of that shape.
[[nodiscard]] std::unique_ptr<Recipient> plugin_recipient(const Bech32& key,
                                                          const KeyContext& context);
/// From AGE-PLUGIN-NAME-1...; null if the prefix is not of that shape.
[[nodiscard]] std::unique_ptr<Identity> plugin_identity(const Bech32& key,
                                                        const KeyContext& context);

/// The plugin's default identity, which holds no data. A usage Error if `name` cannot be one's.
[[nodiscard]] std::unique_ptr<Identity> plugin_identity(std::string_view name,
                                                        const KeyContext& context);

} // namespace pkx::age
