// OpenSSH's own format for secret keys (its PROTOCOL.key).
#pragma once

#include "formats/ssh/secret_key.hpp"

namespace pkx::ssh {

[[nodiscard]] SecretKeyFile read_openssh_key(ByteView bytes);

} // namespace pkx::ssh
