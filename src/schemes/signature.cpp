#include "schemes/signature.hpp"

namespace pkx {
namespace {

Hash transcript(const Scheme& scheme, const Fingerprint& fingerprint) {
    return Hash("signed").add(scheme.name()).add(fingerprint);
}

} // namespace

Signer::Signer(const SecretKey& key)
    : prefix_(transcript(key.scheme(), key.fingerprint())), raw_(key.scheme().signer(key.bytes())) {
}

Bytes Signer::sign(const Digest& message, Rng& rng) const {
    Bytes signature = raw_->sign(Hash(prefix_).add(message).digest(), rng);
    ct::declassify(signature); // a signature is published
    return signature;
}

Verifier::Verifier(PublicKey key)
    : key_(std::move(key)), raw_(key_.scheme().verifier(key_.bytes())) {}

bool Verifier::verify(const Digest& message, ByteView signature) const {
    return signature.size() == key_.scheme().info().signature_bytes &&
           raw_->verify(transcript(key_.scheme(), key_.fingerprint()).add(message).digest(),
                        signature);
}

} // namespace pkx
