// A passphrase: by Argon2id in a pkx file, and by scrypt in an age file.
#pragma once

#include "containers/keys/context.hpp"
#include "containers/recipient.hpp"
#include "stream/passphrase.hpp"

#include <functional>

namespace pkx {

/// Called at most once, when the passphrase is first needed.
using AskPassphrase = std::function<SecretBytes()>;

/// What pkx writes. Tests choose less.
struct PassphraseCost {
    std::uint32_t argon2_memory_kib = Argon2Parameters{}.memory_kib;
    unsigned scrypt_log_n = 18;
};

[[nodiscard]] std::unique_ptr<Recipient> passphrase_recipient(AskPassphrase ask,
                                                              PassphraseCost cost = {});
[[nodiscard]] std::unique_ptr<Identity> passphrase_identity(AskPassphrase ask);
/// The host may offer several, but is asked for the first file only. It must outlive the identity.
[[nodiscard]] std::unique_ptr<Identity> passphrase_identity(KeyHost& host);

/// Asks for the passphrase of the context's key. A wrong-key Error unless `unlocks` takes one.
void unlock_key(const KeyContext& context, const PassphraseTest& unlocks);

/// `what` is as in "the key alice.key".
[[nodiscard]] Error wrong_passphrase(const std::string& what);

} // namespace pkx
