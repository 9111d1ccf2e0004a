// A passphrase: by Argon2id in a pkx file, and by scrypt in an age file.
#pragma once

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

/// `what` is as in "the key alice.key".
[[nodiscard]] Error wrong_passphrase(const std::string& what);

} // namespace pkx
