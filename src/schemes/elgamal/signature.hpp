// The ElGamal signature (d, e) of the torus paper's section 4.2: A^h(d) d^e = g^h(M).
#pragma once

#include "groups/protocol_group.hpp"
#include "schemes/scheme.hpp"

namespace pkx::elgamal {

/// The two hash values of the signature equation.
struct Challenge {
    Scalar of_message;
    Scalar of_d;
};

/// The message's hash covers d too, as in Pointcheval and Stern's provable variant.
template <ProtocolGroup G>
Challenge challenge(const G& group, const Digest& message, const typename G::Element& d) {
    const SecretBytes coordinates = group.coordinates(d);
    Rng of_message = Hash("elgamal-message").add(coordinates).add(message).stream();
    Rng of_d = Hash("elgamal-commitment").add(coordinates).stream();
    return {group.scalars().random(of_message), group.scalars().random(of_d)};
}

/// e = (h(M) - a h(d)) / k. The randomness only hides k from the inversion.
[[nodiscard]] Scalar response(const ScalarField& field, const Challenge& h, const Scalar& a,
                              const Scalar& k, Rng& rng);

template <ProtocolGroup G>
class Signing final : public RawSigner {
public:
    Signing(const G& group, Scalar key)
        : group_(group), generator_(group.fixed_base(group.generator())), key_(std::move(key)) {}

    [[nodiscard]] Bytes sign(const Digest& message, Rng& rng) const override {
        const ScalarField& field = group_.scalars();
        // Hedged: neither a stuck generator nor a fault alone can make a nonce serve twice.
        Rng nonces = Hash("elgamal-nonce")
                         .add(bytes_of(key_.limbs()))
                         .add(message)
                         .add(rng.draw<Seed>().view())
                         .stream();
        for (;;) {
            const Scalar k = field.random(nonces);
            const typename G::Element d = group_.power(generator_, k);
            const Scalar e = response(field, challenge(group_, message, d), key_, k, nonces);
            // The pair is published. One that is discarded instead is a valid signature too, or has
            // e = 0 with probability 1/l.
            ct::declassify(bytes_of(e.limbs()));
            Bytes signature(group_.pair_size());
            if (!ct::declassify(field.is_zero(e)) && group_.encode_pair(d, e, signature)) {
                return signature;
            }
        }
    }

private:
    const G& group_;
    typename G::FixedBase generator_;
    Scalar key_;
};

template <ProtocolGroup G>
class Verifying final : public RawVerifier {
public:
    Verifying(const G& group, typename G::Element key) : group_(group), key_(std::move(key)) {}

    [[nodiscard]] bool verify(const Digest& message, ByteView signature) const override {
        const ScalarField& field = group_.scalars();
        const auto pair = group_.decode_pair(signature);
        // Here and below, every value is public.
        if (!pair || ct::declassify(field.is_zero(pair->second))) return false;
        const auto& [d, e] = *pair;
        const Challenge h = challenge(group_, message, d);
        const Scalar minus_h = field.negate(h.of_message);
        const Product<typename G::Element> quotient{
            {key_, h.of_d}, {d, e}, {group_.generator(), minus_h}};
        return ct::declassify(
            group_.equal(group_.products_vartime({&quotient, 1}).front(), group_.identity()));
    }

private:
    const G& group_;
    typename G::Element key_;
};

} // namespace pkx::elgamal
