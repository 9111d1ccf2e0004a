// Keys as people have them, in files and on lines. A new kind of key is added here, and nowhere
// above.
#pragma once

#include "containers/keys/context.hpp"
#include "containers/recipient.hpp"
#include "containers/signature_file.hpp"

#include <functional>

namespace pkx {

/// One public key in any one-line spelling. No Error quotes the line, which could be a secret.
[[nodiscard]] std::unique_ptr<Recipient> parse_recipient(std::string_view line,
                                                         const KeyContext& context);

/// Hears of each well-formed SSH key that pkx cannot use, such as an ECDSA key. The Error names the
/// line.
using SkipUnusable = std::function<void(const Error&)>;

/// A public key's file, or a list of lines with blank ones and # comments. An Error names the line.
/// Without `skip`, no line is left out.
[[nodiscard]] Recipients read_recipients(Source& source, const KeyContext& context,
                                         const SkipUnusable& skip = {});

/// One public key of pkx's or of SSH's, which can sign.
[[nodiscard]] SignerKey read_signer(Source& source);

/// A secret key's file, or a list of age identities, which may itself be under a passphrase.
[[nodiscard]] Identities read_identities(Source& source, const KeyContext& context);

} // namespace pkx
