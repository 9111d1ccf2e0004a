// Hashed ElGamal: the ciphertext is g^k, and the secret is A^k, which the caller hashes.
#pragma once

#include "groups/protocol_group.hpp"
#include "schemes/scheme.hpp"

namespace pkx::elgamal {

template <ProtocolGroup G>
class Sender final : public RawEncapsulator {
public:
    Sender(const G& group, const typename G::Element& key)
        : group_(group), generator_(group.fixed_base(group.generator())),
          key_(group.fixed_base(key)) {}

    [[nodiscard]] std::vector<RawEncapsulation> encapsulate(std::size_t count,
                                                            Rng& rng) const override {
        std::vector<typename G::Exponent> nonces;
        nonces.reserve(count);
        for (std::size_t i = 0; i < count; ++i) nonces.push_back(group_.random_exponent(rng));
        std::vector<RawEncapsulation> results(count);
        parallel_for(count, group_.power_cost(), [&](std::size_t i) {
            results[i] = {encoded(group_, group_.power(generator_, nonces[i])),
                          group_.coordinates(group_.power(key_, nonces[i]))};
        });
        return results;
    }

private:
    const G& group_;
    typename G::FixedBase generator_;
    typename G::FixedBase key_;
};

template <ProtocolGroup G>
class Receiver final : public RawDecapsulator {
public:
    Receiver(const G& group, typename G::Exponent key) : group_(group), key_(std::move(key)) {}

    [[nodiscard]] std::vector<RawDecapsulation>
    decapsulate(std::span<const ByteView> ciphertexts) const override {
        std::vector<RawDecapsulation> results(ciphertexts.size());
        parallel_for(ciphertexts.size(), group_.power_cost(), [&](std::size_t i) {
            // Anyone can tell whether a ciphertext decodes, so this branch hides nothing.
            if (const auto d = group_.decode(ciphertexts[i])) {
                results[i] = {group_.coordinates(group_.power(*d, key_)), ct::Mask::yes()};
            }
        });
        return results;
    }

private:
    const G& group_;
    typename G::Exponent key_;
};

} // namespace pkx::elgamal
