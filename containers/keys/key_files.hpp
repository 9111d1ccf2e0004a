// Keys as people have them, in files and on lines. A new kind of key is added here, and nowhere
// above.
#pragma once

#include "containers/keys/context.hpp"
#include "containers/recipient.hpp"

namespace pkx {

/// One public key in any one-line spelling. No Error quotes the line, which could be a secret.
[[nodiscard]] std::unique_ptr<Recipient> parse_recipient(std::string_view line,
                                                         const KeyContext& context);

/// A public key's file, or a list of lines with blank ones and # comments. An Error names the line.
[[nodiscard]] Recipients read_recipients(Source& source, const KeyContext& context);

/// A secret key's file, or a list of age identities, which may itself be under a passphrase.
[[nodiscard]] Identities read_identities(Source& source, const KeyContext& context);

} // namespace pkx
