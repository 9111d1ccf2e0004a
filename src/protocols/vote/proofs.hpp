// The self-tallying election's three proofs. They hold challenges and responses, and no commitment:
// the verifier finds those, and checks that they hash to the challenge. `statement` must cover
// every base and value.
#pragma once

#include "protocols/proofs/sigma.hpp"

namespace pkx::vote {

/// Random scalars that add up to zero.
[[nodiscard]] std::vector<Scalar> shares_of_zero(const ScalarField& field, std::size_t count,
                                                 Rng& rng);

/// To verify, a wrong length or a response that is not reduced is a bad-input Error.
template <ProtocolGroup G>
class Proofs {
public:
    using Element = typename G::Element;

    Proofs(const G& group, const Hash& statement) : group_(group), statement_(statement) {}

    /// The prover knows the a of key = g^a.
    [[nodiscard]] Bytes prove_key(const Scalar& a, Rng& rng) const;
    [[nodiscard]] bool verify_key(const Element& key, ByteView bytes) const;

    /// The prover knows each s_j of shares[j] = keys[j]^s_j, and they add up to zero. The nonces
    /// add up to zero too, and so do the responses. The verifier enforces that by deriving the
    /// last.
    [[nodiscard]] Bytes prove_shares(const Elements<G>& keys, const std::vector<Scalar>& s,
                                     Rng& rng) const;
    [[nodiscard]] bool verify_shares(const Elements<G>& keys, const Elements<G>& shares,
                                     ByteView bytes) const;

    /// For b = 0 or 1, one a gives both key = g^a and received = (ballot / f^b)^a.
    struct BallotClaim {
        const Element& key;
        const Element& received;
        std::array<Element, 2> masks; ///< ballot / f^b
    };

    [[nodiscard]] Bytes prove_ballot(const BallotClaim& claim, const Scalar& a, ct::Mask is_yes,
                                     Rng& rng) const;
    [[nodiscard]] bool verify_ballot(const BallotClaim& claim, ByteView bytes) const;

private:
    [[nodiscard]] proofs::Challenge challenge(const Elements<G>& commitments) const;
    [[nodiscard]] proofs::Answer answer(const proofs::Statement<G>& claim,
                                        std::span<const proofs::Witness> witness,
                                        proofs::Answer draft) const;
    [[nodiscard]] bool accepts(const proofs::Statement<G>& claim,
                               const proofs::Answer& answer) const;

    const G& group_;
    Hash statement_;
};

} // namespace pkx::vote
