#include "schemes/keys.hpp"

#include "core/error.hpp"

namespace pkx {
namespace {

PublicKey derive_public_key(const Scheme& scheme, ByteView secret) {
    Buffer bytes = scheme.derive_public(secret);
    ct::declassify(bytes.view()); // a public key is published
    return {scheme, std::move(bytes)};
}

} // namespace

PublicKey::PublicKey(const Scheme& scheme, Buffer bytes)
    : PublicKey(scheme, std::move(bytes), Fingerprint{}) {
    fingerprint_ = object_digest(public_key_type, scheme.name(), bytes_->view());
}

PublicKey::PublicKey(const Scheme& scheme, Buffer bytes, const Fingerprint& fingerprint)
    : scheme_(&scheme), bytes_(std::make_shared<const Buffer>(std::move(bytes))),
      fingerprint_(fingerprint) {
    if (bytes_->size() != scheme.info().public_key_bytes) {
        throw damaged("the public key has the wrong size for " + scheme.name());
    }
}

PublicKey SecretKey::public_key() const {
    PublicKey key = derive_public_key(*scheme_, bytes_);
    if (key.fingerprint() != fingerprint_) {
        throw damaged("the secret key does not match its fingerprint");
    }
    return key;
}

KeyPair generate_keys(const Scheme& scheme, Rng& rng, Progress& progress) {
    return complete_keys(scheme, scheme.generate_secret(rng, progress));
}

KeyPair complete_keys(const Scheme& scheme, SecretBytes secret) {
    const PublicKey public_key = derive_public_key(scheme, secret);
    return {public_key, SecretKey(scheme, std::move(secret), public_key.fingerprint())};
}

} // namespace pkx
