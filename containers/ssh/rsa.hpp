// RSA from libcrypto, which blinds each private operation and runs it in constant time. It draws
// its own randomness. Several threads may use one key at once.
#pragma once

#include "core/libcrypto.hpp"
#include "formats/ssh/secret_key.hpp"

namespace pkx::ssh {

class Rsa {
public:
    explicit Rsa(const PublicKey& key);
    explicit Rsa(const SecretKey& key);

    /// OAEP, with SHA-256 as its hash and in its mask.
    [[nodiscard]] SecretBytes encrypt(ByteView message, std::string_view label) const;
    [[nodiscard]] std::optional<SecretBytes> decrypt(ByteView sealed, std::string_view label) const;

    /// PKCS #1 v1.5. `hash` is "sha256" or "sha512".
    [[nodiscard]] Bytes sign(ByteView message, const char* hash) const;
    [[nodiscard]] bool verify(ByteView message, const char* hash, ByteView signature) const;

private:
    [[nodiscard]] std::size_t size() const;

    Owned<EVP_PKEY> key_;
};

} // namespace pkx::ssh
