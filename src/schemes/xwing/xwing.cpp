#include "schemes/xwing/xwing.hpp"

#include "core/error.hpp"
#include "core/observation.hpp"
#include "schemes/registry.hpp"

#include <sodium.h>

namespace pkx {
namespace xwing {
namespace {

static_assert(secret_key_size == crypto_kem_xwing_SECRETKEYBYTES &&
              kem_key_size == crypto_kem_xwing_PUBLICKEYBYTES &&
              ciphertext_size == crypto_kem_xwing_CIPHERTEXTBYTES);

ByteView checked(ByteView secret_key) {
    if (secret_key.size() == secret_key_size) return secret_key;
    throw damaged("the secret key has the wrong size for xwing");
}

class Sender final : public RawEncapsulator {
public:
    explicit Sender(ByteView kem_key) : kem_key_(kem_key) {}

    std::vector<RawEncapsulation> encapsulate(std::size_t count, Rng& rng) const override {
        std::vector<RawEncapsulation> results(count);
        for (RawEncapsulation& each : results) each = xwing::encapsulate(kem_key_, rng);
        return results;
    }

private:
    ByteView kem_key_;
};

class Receiver final : public RawDecapsulator {
public:
    explicit Receiver(ByteView secret_key) : secret_key_(to_secret_bytes(checked(secret_key))) {}

    std::vector<RawDecapsulation> decapsulate(std::span<const ByteView> batch) const override {
        std::vector<RawDecapsulation> results;
        for (const ByteView each : batch) results.push_back(xwing::decapsulate(secret_key_, each));
        return results;
    }

private:
    SecretBytes secret_key_;
};

class XWing final : public Scheme {
public:
    explicit XWing(const Scheme& ed25519)
        : Scheme({.name = std::string(scheme_name),
                  .tier = Tier::recommended,
                  .uses = {Use::encrypt, Use::sign},
                  .security_bits = 128,
                  .quantum_tier = Tier::recommended,
                  .public_key_bytes = kem_key_size + ed25519.info().public_key_bytes,
                  .ciphertext_bytes = ciphertext_size,
                  .signature_bytes = ed25519.info().signature_bytes}),
          ed25519_(ed25519) {}

    SecretBytes generate_secret(Rng& rng, Progress& /*progress*/) const override {
        return to_secret_bytes(rng.draw<Seed>().view());
    }

    [[nodiscard]] Buffer derive_public(ByteView secret_key) const override {
        Buffer key(info().public_key_bytes);
        Seed copy;
        crypto_kem_xwing_seed_keypair(key.mutable_view().data(), copy.mutable_view().data(),
                                      checked(secret_key).data());
        copy_bytes(ed25519_.derive_public(signing_seed(secret_key).view()).view(),
                   key.mutable_view().subspan(kem_key_size));
        return key;
    }

    [[nodiscard]] std::unique_ptr<RawEncapsulator>
    encapsulator(ByteView public_key) const override {
        return std::make_unique<Sender>(kem_half(public_key));
    }
    [[nodiscard]] std::unique_ptr<RawDecapsulator>
    decapsulator(ByteView secret_key) const override {
        return std::make_unique<Receiver>(secret_key);
    }
    [[nodiscard]] std::unique_ptr<RawSigner> signer(ByteView secret_key) const override {
        return ed25519_.signer(signing_seed(secret_key).view());
    }
    [[nodiscard]] std::unique_ptr<RawVerifier> verifier(ByteView public_key) const override {
        return ed25519_.verifier(signing_half(public_key));
    }

private:
    const Scheme& ed25519_;
};

} // namespace

Seed signing_seed(ByteView secret_key) {
    return Hash("xwing-signing").add(checked(secret_key)).key<Seed>();
}

RawEncapsulation encapsulate(ByteView kem_key, ByteView coins) {
    RawEncapsulation sent{Bytes(ciphertext_size), SecretBytes(crypto_kem_xwing_SHAREDSECRETBYTES)};
    note_running(Implementation::libsodium);
    const int status = crypto_kem_xwing_enc_deterministic(
        sent.ciphertext.data(), sent.secret.data(), kem_key.data(), coins.data());
    // Only the public key decides this.
    if (!ct::declassify(ct::is_zero(static_cast<unsigned>(status)))) {
        throw damaged("the public key is not a valid X-Wing key");
    }
    return sent;
}

RawEncapsulation encapsulate(ByteView kem_key, Rng& rng) {
    return encapsulate(kem_key, rng.draw<Secret<struct Coins, 64>>().view());
}

RawDecapsulation decapsulate(ByteView secret_key, ByteView ciphertext) {
    SecretBytes secret(crypto_kem_xwing_SHAREDSECRETBYTES);
    note_running(Implementation::libsodium);
    const int status =
        crypto_kem_xwing_dec(secret.data(), ciphertext.data(), checked(secret_key).data());
    return {std::move(secret), ct::is_zero(static_cast<unsigned>(status))};
}

} // namespace xwing

std::unique_ptr<Scheme> make_xwing(std::string_view parameters) {
    return parameters.empty() ? std::make_unique<xwing::XWing>(find_scheme("ed25519")) : nullptr;
}

} // namespace pkx
