// SSH keys as age's recipients ssh-ed25519 and ssh-rsa.
#pragma once

#include "containers/keys/context.hpp"
#include "containers/recipient.hpp"
#include "formats/ssh/secret_key.hpp"

namespace pkx::ssh {

[[nodiscard]] std::unique_ptr<Recipient> recipient(const PublicKey& key);
[[nodiscard]] std::unique_ptr<Identity> identity(SecretKeyFile file, const KeyContext& context);

/// Asks for the key's passphrase, if it has one.
[[nodiscard]] SecretKey unlock(const SecretKeyFile& file, const KeyContext& context);

} // namespace pkx::ssh
