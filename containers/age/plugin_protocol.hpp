// The client's side of age's plugin protocol (c2sp.org/age-plugin), for one key and one file.
#pragma once

#include "containers/age/plugin_channel.hpp"
#include "containers/age/stanza.hpp"
#include "core/random.hpp"

namespace pkx::age {

constexpr std::string_view wrapping_machine = "recipient-v1";
constexpr std::string_view unwrapping_machine = "identity-v1";

struct PluginKey {
    std::string program; ///< age-plugin-NAME
    std::string spelling;
    bool is_identity = false; ///< and so perhaps secret
};

/// Runs the wrapping machine. There is at least one stanza.
[[nodiscard]] Wrapped wrap_by_plugin(PluginChannel& channel, const PluginKey& recipient,
                                     const FileKey& key, Rng& rng);

/// Runs the unwrapping machine. Empty if no stanza is for this identity.
[[nodiscard]] std::optional<FileKey> unwrap_by_plugin(PluginChannel& channel,
                                                      const PluginKey& identity,
                                                      const Stanzas& stanzas, Rng& rng);

} // namespace pkx::age
