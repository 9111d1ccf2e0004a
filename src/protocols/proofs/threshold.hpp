// A key that nobody holds: Pedersen's key generation with proofs of possession, as in figure 1 of
// Komlo and Goldberg's FROST. Shares travel in public, and disputes are settled, as in ETHDKG by
// Schindler, Judmayer, Stifter and Weippl.
//
// Parties are numbered from zero, and party i's share of a polynomial f is f(i + 1).
#pragma once

#include "protocols/proofs/sigma.hpp"

namespace pkx::proofs {

/// One party's part of the joint secret.
struct Dealer {
    /// Any `threshold` shares will give that part.
    Dealer(const ScalarField& field, std::size_t threshold, Rng& rng);

    Scalar transport; ///< the secret of the key that shares are encrypted under
    std::vector<Scalar> coefficients;
};

/// The way of one share.
struct Route {
    std::size_t dealer;
    std::size_t holder;
};

/// Elements, and a proof about them.
struct Proved {
    Bytes elements;
    Bytes proof;
};

/// Chaum and Pedersen's statement: one x gives both key = g^x and value = base^x.
template <ProtocolGroup G>
Statement<G> equal_logarithms(const G& group, const typename G::Element& key,
                              const typename G::Element& base, const typename G::Element& value) {
    Statement<G> statement(group);
    const std::array ids{statement.add(group.generator()), statement.add(key), statement.add(base),
                         statement.add(value)};
    statement.require({{ids[1], {{ids[0], 0}}}, {ids[3], {{ids[2], 0}}}});
    return statement;
}

template <ProtocolGroup G>
class KeyGeneration {
public:
    using Element = typename G::Element;

    /// g to each of a Dealer's secrets.
    struct Commitment {
        Element transport;
        Elements<G> coefficients;
    };

    /// `scope` is that of every Context.
    KeyGeneration(const G& group, const Digest& scope, std::size_t threshold)
        : group_(group), scope_(scope), threshold_(threshold) {}

    [[nodiscard]] Proved commit(const Context& context, const Dealer& dealer, Rng& rng) const;
    /// A bad-input Error unless it has `threshold` coefficients and a true proof.
    [[nodiscard]] Commitment read_commitment(const Context& context, ByteView elements,
                                             ByteView proof) const;

    /// The Diffie-Hellman key of two parties, which either can work out.
    [[nodiscard]] Element link(const Dealer& own, const Commitment& other) const {
        return power(group_, other.transport, own.transport);
    }
    [[nodiscard]] Scalar sealed_share(const Dealer& dealer, Route route, const Element& link) const;
    /// Empty if it is not the share that the dealer committed to. Only that verdict leaks.
    [[nodiscard]] std::optional<Scalar> unseal(const Scalar& sealed, const Commitment& dealer,
                                               Route route, const Element& link) const;

    /// Publishes the link, so that anyone can unseal the shares between the two. The other party
    /// proved that it knows its transport secret, so this tells nothing that it did not know.
    [[nodiscard]] Proved reveal_link(const Context& context, const Dealer& own,
                                     const Commitment& other, Rng& rng) const;
    /// A bad-input Error unless it is the true link.
    [[nodiscard]] Element read_link(const Context& context, const Commitment& revealer,
                                    const Commitment& other, ByteView elements,
                                    ByteView proof) const;

    /// The commitments to the sum of all the polynomials. The first is the joint key.
    [[nodiscard]] Elements<G> join(std::span<const Commitment> commitments) const;
    /// g to a party's share of the polynomial.
    [[nodiscard]] Element public_share_vartime(const Elements<G>& coefficients,
                                               std::size_t party) const;

private:
    [[nodiscard]] Statement<G> possession(const Elements<G>& list) const;
    [[nodiscard]] Scalar pad(Route route, const Element& link) const;

    const G& group_;
    Digest scope_;
    std::size_t threshold_;
};

} // namespace pkx::proofs
