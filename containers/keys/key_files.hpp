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

/// Reads the file that a line of a list names. False if the line names none.
using FollowPath = std::function<bool(std::string_view line)>;

/// Public keys in any spellings, joined, with blank lines and # comments. An Error names the line.
/// Without `skip`, no line is left out.
[[nodiscard]] Recipients read_recipients(Source& source, const KeyContext& context,
                                         const SkipUnusable& skip = {},
                                         const FollowPath& follow = {});

/// One public key, which may be armor amid other text. In a list such text could be a mistyped
/// recipient, so only here is it passed over.
[[nodiscard]] std::unique_ptr<Recipient> read_recipient(Source& source, const KeyContext& context);

/// Public keys of pkx's or of SSH's, in a list or in mail. Each must be able to sign.
[[nodiscard]] std::vector<SignerKey> read_signers(Source& source, const FollowPath& follow = {});

/// Secret keys in any spellings, joined, or one armored key amid other text. The file may itself be
/// an age file under a passphrase.
[[nodiscard]] Identities read_identities(Source& source, const KeyContext& context);

} // namespace pkx
