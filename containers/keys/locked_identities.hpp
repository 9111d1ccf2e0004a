// A file of identities that is itself an age file, under a passphrase.
#pragma once

#include "containers/keys/context.hpp"
#include "containers/recipient.hpp"

namespace pkx {

/// Nothing shows which keys are inside, so it is unlocked for the first file that it is tried on.
[[nodiscard]] std::unique_ptr<Identity> locked_identities(Buffer file, const KeyContext& context);

} // namespace pkx
