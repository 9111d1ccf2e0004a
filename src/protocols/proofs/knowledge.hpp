// A proof that whoever made a list of ElGamal ciphertexts knows the k of each d = g^k, and so knows
// what each holds. That is signed ElGamal (Schnorr and Jakobsson), with the batching of Gennaro,
// Leigh, Sundaram and Yerazunis: one commitment and one response for the whole list.
#pragma once

#include "protocols/proofs/check.hpp"
#include "protocols/proofs/ciphertexts.hpp"
#include "protocols/proofs/context.hpp"

namespace pkx::proofs {

template <ProtocolGroup G>
[[nodiscard]] Bytes prove_knowledge(const G& group, const Context& context,
                                    const Ciphertexts<G>& list, std::span<const Scalar> k,
                                    Rng& rng);

/// For failures_vartime; the list must outlive it. Bytes that are no such proof are a bad-input
/// Error.
template <ProtocolGroup G>
[[nodiscard]] Check<G> check_knowledge(const G& group, const Context& context,
                                       const Ciphertexts<G>& list, ByteView proof);

} // namespace pkx::proofs
