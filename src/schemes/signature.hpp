// Signatures with any scheme. What is signed hashes the scheme's name, the signer's fingerprint
// and the caller's digest, whose own label says what kind of message it is.
#pragma once

#include "schemes/keys.hpp"

namespace pkx {

class Signer {
public:
    explicit Signer(const SecretKey& key);
    [[nodiscard]] Bytes sign(const Digest& message, Rng& rng) const;

private:
    Hash prefix_;
    std::unique_ptr<RawSigner> raw_;
};

class Verifier {
public:
    explicit Verifier(PublicKey key);
    [[nodiscard]] bool verify(const Digest& message, ByteView signature) const;

private:
    PublicKey key_;
    std::unique_ptr<RawVerifier> raw_;
};

} // namespace pkx
