// Secret keys as OpenSSL and older releases of OpenSSH write them: PKCS #1 and PKCS #8, in PEM.
#pragma once

#include "formats/ssh/pem.hpp"
#include "formats/ssh/secret_key.hpp"

namespace pkx::ssh {

[[nodiscard]] SecretKeyFile read_pkcs_key(const PemBlock& block);

} // namespace pkx::ssh
