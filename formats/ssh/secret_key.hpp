// SSH secret keys, and the files that hold them.
#pragma once

#include "core/io.hpp"
#include "formats/ssh/public_key.hpp"

#include <functional>

namespace pkx::ssh {

struct SecretKey {
    /// From RFC 8032's 32-byte secret key.
    [[nodiscard]] static SecretKey ed25519(ByteView seed);

    PublicKey public_key;
    SecretBytes expanded; ///< Ed25519, as libsodium has it: the seed, then the point
    /// RSA's, big-endian.
    struct {
        SecretBytes d, p, q, q_inverse;
    } rsa;
};

struct SecretKeyFile {
    /// OpenSSH's own format, PKCS #1 with or without a passphrase, or PKCS #8 without.
    [[nodiscard]] static SecretKeyFile read(Source& source);
    /// With no passphrase.
    [[nodiscard]] static SecretKeyFile of(const SecretKey& key);

    /// It is missing only from a protected PKCS #1 key, which is RSA.
    std::optional<PublicKey> public_key;
    bool is_protected = false;
    /// Empty for a wrong passphrase. A key that has none ignores it.
    std::function<std::optional<SecretKey>(ByteView passphrase)> open;
};

} // namespace pkx::ssh
