#include "schemes/ed25519/ed25519.hpp"

#include "core/error.hpp"
#include "core/observation.hpp"

#include <sodium.h>

namespace pkx {
namespace {

/// The secret key is RFC 8032's 32-byte seed.
class Ed25519Signer final : public RawSigner {
public:
    explicit Ed25519Signer(ByteView seed) {
        if (seed.size() != crypto_sign_SEEDBYTES) {
            throw damaged("the secret key has the wrong size for ed25519");
        }
        note_running(Implementation::libsodium);
        crypto_sign_seed_keypair(public_key_.data(), expanded_.mutable_view().data(), seed.data());
    }

    [[nodiscard]] ByteView public_key() const { return public_key_; }

    Bytes sign(const Digest& message, Rng& /*rng*/) const override {
        Bytes signature(crypto_sign_BYTES);
        note_running(Implementation::libsodium);
        crypto_sign_detached(signature.data(), nullptr, message.data(), message.size(),
                             expanded_.view().data());
        return signature;
    }

private:
    std::array<std::uint8_t, crypto_sign_PUBLICKEYBYTES> public_key_{};
    Secret<struct ExpandedRole, crypto_sign_SECRETKEYBYTES> expanded_;
};

class Ed25519Verifier final : public RawVerifier {
public:
    explicit Ed25519Verifier(ByteView public_key) : public_key_(public_key) {
        if (crypto_core_ed25519_is_valid_point(public_key.data()) != 1) {
            throw damaged("the public key is not a point of the Ed25519 group");
        }
    }

    [[nodiscard]] bool verify(const Digest& message, ByteView signature) const override {
        note_running(Implementation::libsodium);
        return crypto_sign_verify_detached(signature.data(), message.data(), message.size(),
                                           public_key_.data()) == 0;
    }

private:
    ByteView public_key_;
};

class Ed25519 final : public Scheme {
public:
    Ed25519()
        : Scheme({.name = "ed25519",
                  .tier = Tier::recommended,
                  .uses = {Use::sign},
                  .security_bits = 128,
                  .public_key_bytes = crypto_sign_PUBLICKEYBYTES,
                  .signature_bytes = crypto_sign_BYTES}) {}

    SecretBytes generate_secret(Rng& rng, Progress& /*progress*/) const override {
        SecretBytes seed(crypto_sign_SEEDBYTES);
        rng.fill(seed);
        return seed;
    }
    [[nodiscard]] Buffer derive_public(ByteView secret_key) const override {
        return Buffer(Ed25519Signer(secret_key).public_key());
    }
    [[nodiscard]] std::unique_ptr<RawSigner> signer(ByteView secret_key) const override {
        return std::make_unique<Ed25519Signer>(secret_key);
    }
    [[nodiscard]] std::unique_ptr<RawVerifier> verifier(ByteView public_key) const override {
        return std::make_unique<Ed25519Verifier>(public_key);
    }
};

} // namespace

std::unique_ptr<Scheme> make_ed25519(std::string_view parameters) {
    return parameters.empty() ? std::make_unique<Ed25519>() : nullptr;
}

} // namespace pkx
