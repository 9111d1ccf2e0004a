// Verifying many equations with one multi-exponentiation: the small-exponents test of Bellare,
// Garay and Rabin, "Fast Batch Verification for Modular Exponentiation and Digital Signatures".
#pragma once

#include "protocols/elements.hpp"

namespace pkx::proofs {

/// A proof's equations, each raised to a fresh random weight. If all hold, the product of these
/// powers is 1. If not, it is 1 with probability 2^-128, also among any other checks.
template <ProtocolGroup G>
struct Check {
    Elements<G> bases;
    std::vector<Scalar> exponents;
    /// More bases, too many to copy, which must outlive it. Their exponents come first.
    std::vector<const typename G::Element*> borrowed;
};

/// 128 bits, from a generator that no prover can predict.
[[nodiscard]] Scalar random_weight(const ScalarField& field, Rng& rng);

/// The indices of the checks that fail, in order. When none does, it costs one product.
template <ProtocolGroup G>
[[nodiscard]] std::vector<std::size_t> failures_vartime(const G& group,
                                                        const std::vector<Check<G>>& checks);

} // namespace pkx::proofs
