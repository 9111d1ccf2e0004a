// The line from `pkx pubkey --ssh` looks like any SSH recipient, so people will encrypt to it.
#pragma once

#include "containers/keys/context.hpp"
#include "containers/recipient.hpp"
#include "formats/keys.hpp"

namespace pkx {

/// A scheme_identity that also opens the ssh-ed25519 stanzas for its signing half, if it has one.
[[nodiscard]] std::unique_ptr<Identity> identity_with_ssh_half(StoredSecretKey key,
                                                               const KeyContext& context);

} // namespace pkx
