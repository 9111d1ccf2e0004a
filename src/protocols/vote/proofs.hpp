// The election's zero-knowledge proofs: Schnorr's, in three shapes, under Fiat-Shamir.
//
// To show that value = base^x, the prover commits to base^w and answers the challenge c with
// z = w - c x. A proof holds only c and z: the verifier finds the commitment as base^z value^c,
// and checks that it hashes to c. `statement` must cover every base and value.
#pragma once

#include "protocols/elements.hpp"

namespace pkx::vote {

using Challenge = std::array<std::uint8_t, 16>;

/// Random scalars that add up to zero.
[[nodiscard]] std::vector<Scalar> shares_of_zero(const ScalarField& field, std::size_t count,
                                                 Rng& rng);
[[nodiscard]] Scalar negated_sum(const ScalarField& field, std::span<const Scalar> terms);
[[nodiscard]] Challenge exclusive_or(std::span<const std::uint8_t, sizeof(Challenge)> a,
                                     const Challenge& b);

struct Proof {
    /// A wrong length, or a response that is not reduced, is a bad-input Error.
    [[nodiscard]] static Proof decode(const ScalarField& field, ByteView bytes,
                                      std::size_t challenges, std::size_t responses);
    [[nodiscard]] Bytes publish(const ScalarField& field) const;

    std::vector<Challenge> challenges;
    std::vector<Scalar> responses;
};

template <ProtocolGroup G>
class Proofs {
public:
    using Element = typename G::Element;

    Proofs(const G& group, const Hash& statement)
        : group_(group), field_(group.scalars()), statement_(statement) {}

    /// The prover knows the a of key = g^a.
    [[nodiscard]] Bytes prove_key(const Scalar& a, Rng& rng) const {
        return prove({group_.generator()}, {a}, {field_.random(rng)}).publish(field_);
    }
    [[nodiscard]] bool verify_key(const Element& key, ByteView bytes) const {
        return verify({group_.generator()}, {key}, Proof::decode(field_, bytes, 1, 1));
    }

    /// The prover knows each s_j of shares[j] = keys[j]^s_j, and they add up to zero. The nonces
    /// add up to zero too, and so do the responses. The verifier enforces that by deriving the
    /// last.
    [[nodiscard]] Bytes prove_shares(const Elements<G>& keys, const std::vector<Scalar>& s,
                                     Rng& rng) const {
        Proof proof = prove(keys, s, shares_of_zero(field_, s.size(), rng));
        proof.responses.pop_back();
        return proof.publish(field_);
    }
    [[nodiscard]] bool verify_shares(const Elements<G>& keys, const Elements<G>& shares,
                                     ByteView bytes) const {
        Proof proof = Proof::decode(field_, bytes, 1, keys.size() - 1);
        proof.responses.push_back(negated_sum(field_, proof.responses));
        return verify(keys, shares, proof);
    }

    /// For b = 0 or 1, one a gives both key = g^a and received = (ballot / f^b)^a.
    struct BallotClaim {
        const Element& key;
        const Element& received;
        std::array<Element, 2> masks; ///< ballot / f^b
    };

    /// The proof of Cramer, Damgard and Schoenmakers: the prover picks the false branch's
    /// challenge, and the two must XOR to the hash. Both branches do the same work.
    [[nodiscard]] Bytes prove_ballot(const BallotClaim& claim, const Scalar& a, ct::Mask is_yes,
                                     Rng& rng) const {
        const std::array is_true{~is_yes, is_yes};
        // Beside the proof, it would tell the vote.
        const auto picked = rng.draw<Secret<struct PickedRole, sizeof(Challenge)>>();
        // A commitment with the challenge zero is an honest one, whose nonce is the response.
        Proof proof{std::vector<Challenge>(2), {field_.random(rng), field_.random(rng)}};
        for (const std::size_t b : {0, 1})
            ct::copy_if(~is_true[b], proof.challenges[b], picked.view());
        const auto c = scalars_of(proof.challenges);
        Challenge rest =
            exclusive_or(picked.view(), challenge(group_.products(ballot_batch(claim, proof, c))));
        const Scalar answer = field_.multiply(field_.reduce(rest), a);
        for (const std::size_t b : {0, 1}) {
            Scalar& z = proof.responses[b];
            ct::copy_if(is_true[b], proof.challenges[b], rest);
            z = field_.select(is_true[b], field_.subtract(z, answer), z);
        }
        wipe(rest);
        return proof.publish(field_);
    }
    [[nodiscard]] bool verify_ballot(const BallotClaim& claim, ByteView bytes) const {
        const Proof proof = Proof::decode(field_, bytes, 2, 2);
        const auto c = scalars_of(proof.challenges);
        return challenge(group_.products_vartime(ballot_batch(claim, proof, c))) ==
               exclusive_or(proof.challenges[0], proof.challenges[1]);
    }

private:
    using Batch = std::vector<Product<Element>>;

    [[nodiscard]] Challenge challenge(const Elements<G>& commitments) const {
        Hash hash("vote-challenge");
        hash.add(statement_.digest());
        for (const Element& commitment : commitments) hash.add(group_.coordinates(commitment));
        const Digest digest = hash.digest();
        Challenge c;
        copy_bytes(ByteView(digest).first(c.size()), c);
        return c;
    }

    [[nodiscard]] Proof prove(const Elements<G>& bases, const std::vector<Scalar>& secrets,
                              std::vector<Scalar> nonces) const {
        Batch batch;
        for (std::size_t j = 0; j < bases.size(); ++j) batch.push_back({{bases[j], nonces[j]}});
        Proof proof{{challenge(group_.products(batch))}, std::move(nonces)};
        const Scalar c = field_.reduce(proof.challenges[0]);
        for (std::size_t j = 0; j < bases.size(); ++j) {
            proof.responses[j] =
                field_.subtract(proof.responses[j], field_.multiply(c, secrets[j]));
        }
        return proof;
    }

    [[nodiscard]] bool verify(const Elements<G>& bases, const Elements<G>& values,
                              const Proof& proof) const {
        const Scalar c = field_.reduce(proof.challenges[0]);
        Batch batch;
        for (std::size_t j = 0; j < bases.size(); ++j) {
            batch.push_back({{bases[j], proof.responses[j]}, {values[j], c}});
        }
        return challenge(group_.products_vartime(batch)) == proof.challenges[0];
    }

    [[nodiscard]] std::array<Scalar, 2> scalars_of(std::span<const Challenge> challenges) const {
        return {field_.reduce(challenges[0]), field_.reduce(challenges[1])};
    }

    [[nodiscard]] Batch ballot_batch(const BallotClaim& claim, const Proof& proof,
                                     const std::array<Scalar, 2>& c) const {
        Batch batch;
        for (const std::size_t b : {0, 1}) {
            const Scalar& z = proof.responses[b];
            batch.push_back({{group_.generator(), z}, {claim.key, c[b]}});
            batch.push_back({{claim.masks[b], z}, {claim.received, c[b]}});
        }
        return batch;
    }

    const G& group_;
    const ScalarField& field_;
    Hash statement_;
};

} // namespace pkx::vote
