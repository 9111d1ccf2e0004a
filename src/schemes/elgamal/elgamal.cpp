#include "schemes/elgamal/elgamal.hpp"

#include "core/topic.hpp"
#include "schemes/elgamal/encryption.hpp"
#include "schemes/elgamal/keys.hpp"
#include "schemes/elgamal/signature.hpp"

namespace pkx {
namespace elgamal {
namespace {

template <ProtocolGroup G>
class ElGamal final : public Scheme {
public:
    ElGamal(std::string_view parameters, Tier tier, unsigned security_bits,
            std::unique_ptr<const G> group)
        : Scheme({.name = "elgamal:" + std::string(parameters),
                  .tier = tier,
                  .uses = {key_uses.begin(), key_uses.end()},
                  .security_bits = security_bits,
                  .public_key_bytes = key_uses.size() * group->encoded_size(),
                  .ciphertext_bytes = group->encoded_size(),
                  .signature_bytes = group->pair_size()}),
          group_(std::move(group)) {}

    [[nodiscard]] const G& group() const { return *group_; }

    SecretBytes generate_secret(Rng& rng, Progress& /*progress*/) const override {
        return to_secret_bytes(rng.draw<Seed>().view());
    }

    [[nodiscard]] Buffer derive_public(ByteView secret_key) const override {
        const typename G::Element& g = group_->generator();
        Bytes key;
        for (const Use use : key_uses) {
            append(key, encoded(*group_, use == Use::sign
                                             ? power(*group_, g, signing_exponent(secret_key))
                                             : group_->power(g, exponent(secret_key, use))));
        }
        return Buffer(key);
    }

    [[nodiscard]] std::unique_ptr<RawEncapsulator> encapsulator(ByteView key) const override {
        return std::make_unique<Sender<G>>(*group_, public_element(*group_, key, Use::encrypt));
    }
    [[nodiscard]] std::unique_ptr<RawDecapsulator> decapsulator(ByteView key) const override {
        return std::make_unique<Receiver<G>>(*group_, exponent(key, Use::encrypt));
    }
    [[nodiscard]] std::unique_ptr<RawSigner> signer(ByteView key) const override {
        return std::make_unique<Signing<G>>(*group_, signing_exponent(key));
    }
    [[nodiscard]] std::unique_ptr<RawVerifier> verifier(ByteView key) const override {
        return std::make_unique<Verifying<G>>(*group_, public_element(*group_, key, Use::sign));
    }

private:
    [[nodiscard]] typename G::Exponent exponent(ByteView secret_key, Use use) const {
        Rng stream = exponent_stream(*this, secret_key, use);
        return group_->random_exponent(stream);
    }

    [[nodiscard]] Scalar signing_exponent(ByteView secret_key) const {
        Rng stream = exponent_stream(*this, secret_key, Use::sign);
        return group_->scalars().random(stream);
    }

    std::unique_ptr<const G> group_;
};

} // namespace

AnyGroup group_of(const Scheme& scheme) {
    if (const auto* on = dynamic_cast<const ElGamal<Ristretto255>*>(&scheme)) return &on->group();
    if (const auto* on = dynamic_cast<const ElGamal<Torus>*>(&scheme)) return &on->group();
    throw Error(Fault::usage, "this needs an elgamal scheme, not " + scheme.name(),
                "use an elgamal key", Topic::new_elgamal_key);
}

} // namespace elgamal

std::unique_ptr<Scheme> make_elgamal(std::string_view parameters) {
    if (parameters == "ristretto255") {
        return std::make_unique<elgamal::ElGamal<Ristretto255>>(parameters, Tier::recommended, 128,
                                                                std::make_unique<Ristretto255>());
    }
    const std::optional<TorusParameters> torus = find_torus(parameters);
    if (!torus) return nullptr;
    const Tier tier = torus->security_bits < 112 ? Tier::weak : Tier::experimental;
    return std::make_unique<elgamal::ElGamal<Torus>>(torus->name, tier, torus->security_bits,
                                                     std::make_unique<Torus>(*torus));
}

} // namespace pkx
