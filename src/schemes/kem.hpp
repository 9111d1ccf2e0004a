// Key encapsulation with any scheme. The shared key hashes the scheme's name, the public key's
// fingerprint, the whole ciphertext and the raw secret; rejection is implicit.
#pragma once

#include "schemes/keys.hpp"

namespace pkx {

using SharedKey = Secret<struct SharedKeyRole>;

struct Encapsulation {
    Bytes ciphertext;
    SharedKey key;
};

class Encapsulator {
public:
    explicit Encapsulator(PublicKey key);

    [[nodiscard]] const PublicKey& key() const { return key_; }
    /// `count` independent encapsulations.
    [[nodiscard]] std::vector<Encapsulation> encapsulate(std::size_t count, Rng& rng) const;
    [[nodiscard]] Encapsulation encapsulate(Rng& rng) const;

private:
    PublicKey key_;
    std::unique_ptr<RawEncapsulator> raw_;
};

class Decapsulator {
public:
    explicit Decapsulator(const SecretKey& key);

    [[nodiscard]] const Scheme& scheme() const { return *scheme_; }
    [[nodiscard]] const Fingerprint& fingerprint() const { return fingerprint_; }
    /// An invalid ciphertext yields a pseudorandom key. One of the wrong size is an Error.
    [[nodiscard]] std::vector<SharedKey> decapsulate(std::span<const ByteView> ciphertexts) const;
    [[nodiscard]] SharedKey decapsulate(ByteView ciphertext) const;

private:
    const Scheme* scheme_;
    Fingerprint fingerprint_;
    std::unique_ptr<RawDecapsulator> raw_;
    SharedKey rejection_key_;
};

} // namespace pkx
