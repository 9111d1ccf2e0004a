// Proofs of knowledge for equations among powers: Schnorr's protocol for any linear relation, with
// the alternatives of Cramer, Damgard and Schoenmakers, under Fiat-Shamir.
//
// To show that Y = F(x), the prover commits to T = F(w), and answers the challenge c with
// z = w - c x. Then T = F(z) Y^c.
#pragma once

#include "protocols/proofs/check.hpp"
#include "protocols/proofs/context.hpp"

namespace pkx::proofs {

/// An element's place in its statement.
enum class ElementId : std::size_t {};

/// base^x, where x is the relation's secret of that index.
struct Term {
    ElementId base;
    std::size_t secret;
};

/// value = the product of the terms
struct Equation {
    ElementId value;
    std::vector<Term> terms;
};

/// Equations that hold together, for secrets numbered from zero.
using Relation = std::vector<Equation>;

/// Relations of which at least one holds. All have the same number of secrets.
using Clause = std::vector<Relation>;

/// What makes one clause true. Both members are secret.
struct Witness {
    std::vector<Scalar> secrets;
    std::uint64_t branch = 0; ///< the index of the relation that holds
};

/// A challenge for each relation and a response for each of its secrets, all in order. The
/// challenges of each clause XOR to the proof's challenge.
struct Answer {
    SecretVector<Challenge> challenges;
    std::vector<Scalar> responses;
};

/// Clauses that all hold, under one challenge. That challenge hashes the label, the context, every
/// element and every equation, so a caller has nothing to leave out.
template <ProtocolGroup G>
class Statement {
public:
    using Element = typename G::Element;

    explicit Statement(const G& group) : group_(group) {}

    /// The element is public, or about to be published.
    ElementId add(Element element);
    void require(Relation relation) { require_one_of({std::move(relation)}); }
    void require_one_of(Clause clause) { clauses_.push_back(std::move(clause)); }

    /// One witness for each clause. `binding` is Context::hash, with anything else that the proof
    /// should vouch for.
    [[nodiscard]] Bytes prove(const Hash& binding, std::span<const Witness> witnesses,
                              Rng& rng) const;
    /// For failures_vartime. Bytes that are no proof of this shape are a bad-input Error.
    [[nodiscard]] Check<G> check(const Hash& binding, ByteView proof) const;
    [[nodiscard]] bool verify_vartime(const Hash& binding, ByteView proof) const {
        return failures_vartime(group_, {check(binding, proof)}).empty();
    }

    // The protocol's moves, for proofs that are spelled in another way.

    /// Random throughout, but for a challenge of zero where a relation is true. Its responses are
    /// then nonces.
    [[nodiscard]] Answer draft(std::span<const Witness> witnesses, Rng& nonces) const;
    /// F(z) Y^c for each equation.
    [[nodiscard]] Elements<G> commit(const Answer& draft) const;
    [[nodiscard]] Elements<G> commitments_vartime(const Answer& answer) const;
    /// Makes a draft the answer to this challenge, with the same commitments.
    void complete(Answer& draft, std::span<const Witness> witnesses,
                  const Challenge& challenge) const;

private:
    [[nodiscard]] Digest digest(const Hash& binding) const;
    [[nodiscard]] Elements<G> evaluate(const Answer& answer, bool is_draft) const;

    const G& group_;
    Elements<G> elements_;
    std::vector<Clause> clauses_;
};

[[nodiscard]] Challenge exclusive_or(std::span<const Challenge> challenges);

} // namespace pkx::proofs
