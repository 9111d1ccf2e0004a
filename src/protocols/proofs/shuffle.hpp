// A re-encrypting shuffle of ElGamal ciphertexts, with the proof of Terelius and Wikstrom, "Proofs
// of Restricted Shuffles".
#pragma once

#include "protocols/proofs/ciphertexts.hpp"
#include "protocols/proofs/context.hpp"

namespace pkx::proofs {

template <ProtocolGroup G>
struct Shuffled {
    Ciphertexts<G> output;
    Bytes proof;
};

/// The same messages under the same key, encrypted afresh and in a secret order. There is at least
/// one. It advances `progress` by the number of ciphertexts.
template <ProtocolGroup G>
[[nodiscard]] Shuffled<G> shuffle(const G& group, const Context& context,
                                  const typename G::Element& key, const Ciphertexts<G>& input,
                                  Rng& rng, Progress& progress = Progress::ignored());

/// But for the rare extra bytes of a list.
template <ProtocolGroup G>
[[nodiscard]] std::size_t shuffle_proof_size(const G& group, std::size_t count) {
    return 3 * sizeof(std::uint32_t) + 2 * group.list_size(count) + group.list_size(count + 5) +
           (2 * count + 4) * group.scalars().encoded_size();
}

/// False also if the counts differ. Bytes that are no proof for that count are a bad-input Error.
template <ProtocolGroup G>
[[nodiscard]] bool
verify_shuffle_vartime(const G& group, const Context& context, const typename G::Element& key,
                       const Ciphertexts<G>& input, const Ciphertexts<G>& output, ByteView proof);

} // namespace pkx::proofs
