// Bech32 (BIP 173) without its limit on length, as age spells keys. No branch or index depends on
// the data of a valid string.
#pragma once

#include "core/secret.hpp"

#include <optional>

namespace pkx {

struct Bech32 {
    std::string prefix; ///< before the last '1'; its case is the whole string's
    SecretBytes data;

    /// Empty if the text is of mixed case, is not canonical or fails its checksum.
    [[nodiscard]] static std::optional<Bech32> decode(std::string_view text);
    [[nodiscard]] std::string encode() const;
};

} // namespace pkx
