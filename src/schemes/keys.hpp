// Keys of any scheme, as bytes with a fingerprint.
#pragma once

#include "schemes/scheme.hpp"

namespace pkx {

using Fingerprint = Digest;

/// The object type under which a public key is hashed, so that its checksum is its fingerprint.
constexpr std::string_view public_key_type = "public-key";

/// Copies share the bytes, which can run to tens of megabytes.
class PublicKey {
public:
    PublicKey(const Scheme& scheme, Buffer bytes);
    /// For a caller that has already computed the object_digest of these bytes.
    PublicKey(const Scheme& scheme, Buffer bytes, const Fingerprint& fingerprint);

    [[nodiscard]] const Scheme& scheme() const { return *scheme_; }
    [[nodiscard]] ByteView bytes() const { return bytes_->view(); }
    [[nodiscard]] const Fingerprint& fingerprint() const { return fingerprint_; }

private:
    const Scheme* scheme_;
    std::shared_ptr<const Buffer> bytes_;
    Fingerprint fingerprint_;
};

/// It carries its public key's fingerprint, so that decryption need not rebuild that key.
class SecretKey {
public:
    SecretKey(const Scheme& scheme, SecretBytes bytes, const Fingerprint& fingerprint)
        : scheme_(&scheme), bytes_(std::move(bytes)), fingerprint_(fingerprint) {}
    SecretKey(SecretKey&&) = default;
    SecretKey& operator=(SecretKey&&) = default;

    [[nodiscard]] const Scheme& scheme() const { return *scheme_; }
    [[nodiscard]] ByteView bytes() const { return bytes_; }
    [[nodiscard]] const Fingerprint& fingerprint() const { return fingerprint_; }

    /// Rebuilds the public key, and checks it against the fingerprint.
    [[nodiscard]] PublicKey public_key() const;

private:
    const Scheme* scheme_;
    SecretBytes bytes_;
    Fingerprint fingerprint_;
};

struct KeyPair {
    PublicKey public_key;
    SecretKey secret_key;
};

[[nodiscard]] KeyPair generate_keys(const Scheme& scheme, Rng& rng,
                                    Progress& progress = Progress::ignored());

/// The pair that belongs to a scheme's secret bytes.
[[nodiscard]] KeyPair complete_keys(const Scheme& scheme, SecretBytes secret);

} // namespace pkx
