#include "schemes/kem.hpp"

#include "core/error.hpp"

namespace pkx {
namespace {

Hash transcript(const Scheme& scheme, const Fingerprint& fingerprint, ByteView ciphertext) {
    return Hash("kem").add(scheme.name()).add(fingerprint).add(ciphertext);
}

} // namespace

Encapsulator::Encapsulator(PublicKey key)
    : key_(std::move(key)), raw_(key_.scheme().encapsulator(key_.bytes())) {}

std::vector<Encapsulation> Encapsulator::encapsulate(std::size_t count, Rng& rng) const {
    std::vector<Encapsulation> results;
    for (RawEncapsulation& raw : raw_->encapsulate(count, rng)) {
        ct::declassify(raw.ciphertext); // a ciphertext is published
        Hash hash = transcript(key_.scheme(), key_.fingerprint(), raw.ciphertext);
        results.push_back({std::move(raw.ciphertext), hash.add(raw.secret).key<SharedKey>()});
    }
    return results;
}

Encapsulation Encapsulator::encapsulate(Rng& rng) const {
    return std::move(encapsulate(1, rng).front());
}

Decapsulator::Decapsulator(const SecretKey& key)
    : scheme_(&key.scheme()), fingerprint_(key.fingerprint()),
      raw_(scheme_->decapsulator(key.bytes())),
      rejection_key_(Hash("kem-rejection").add(key.bytes()).key<SharedKey>()) {}

std::vector<SharedKey> Decapsulator::decapsulate(std::span<const ByteView> ciphertexts) const {
    for (const ByteView ciphertext : ciphertexts) {
        if (ciphertext.size() != scheme_->info().ciphertext_bytes) {
            throw damaged("an encapsulation has the wrong size for " + scheme_->name());
        }
    }
    const std::vector<RawDecapsulation> raw = raw_->decapsulate(ciphertexts);
    std::vector<SharedKey> keys;
    for (std::size_t i = 0; i < ciphertexts.size(); ++i) {
        Hash hash = transcript(*scheme_, fingerprint_, ciphertexts[i]);
        // The extra part keeps a rejection apart from every acceptance.
        auto key = Hash(hash).add("rejected").add(rejection_key_.view()).key<SharedKey>();
        const auto if_accepted = hash.add(raw[i].secret).key<SharedKey>();
        ct::copy_if(raw[i].accepted, key.mutable_view(), if_accepted.view());
        keys.push_back(std::move(key));
    }
    return keys;
}

SharedKey Decapsulator::decapsulate(ByteView ciphertext) const {
    return std::move(decapsulate(std::span(&ciphertext, 1)).front());
}

} // namespace pkx
