// A key of one of pkx's schemes.
#pragma once

#include "containers/keys/context.hpp"
#include "containers/recipient.hpp"
#include "formats/keys.hpp"

namespace pkx {

/// It may be asked to wrap `files` times.
[[nodiscard]] std::unique_ptr<Recipient> scheme_recipient(const PublicKey& key,
                                                          std::size_t files = 1);

[[nodiscard]] std::unique_ptr<Identity> scheme_identity(StoredSecretKey key,
                                                        const KeyContext& context);

/// Asks for the key's passphrase, if it has one.
[[nodiscard]] SecretKey unlock(StoredSecretKey key, const KeyContext& context);

} // namespace pkx
