// Decrypting under a shared key. Each holder raises every d to its share, and gives one proof of
// Chaum and Pedersen for them all, batched as in RFC 9497.
#pragma once

#include "protocols/proofs/ciphertexts.hpp"
#include "protocols/proofs/threshold.hpp"

#include <map>

namespace pkx::proofs {

template <ProtocolGroup G>
class Decryption {
public:
    using Element = typename G::Element;
    /// For some parties, the power of each d.
    using Parts = std::map<std::size_t, Elements<G>>;

    /// The list must outlive it.
    Decryption(const G& group, const Ciphertexts<G>& list) : group_(group), list_(list) {}

    /// `public_share` is g^share.
    [[nodiscard]] Proved make_part(const Context& context, const Element& public_share,
                                   const Scalar& share, Rng& rng) const;
    /// A bad-input Error unless every power is right.
    [[nodiscard]] Elements<G> read_part(const Context& context, const Element& public_share,
                                        ByteView elements, ByteView proof) const;

    /// g^m for each ciphertext, from the parts of at least the threshold of parties.
    [[nodiscard]] Elements<G> combine_vartime(const Parts& parts) const;

private:
    [[nodiscard]] Hash binding(const Context& context, const Element& public_share,
                               ByteView elements) const;
    [[nodiscard]] Statement<G> statement(const Hash& binding, const Element& public_share,
                                         const Elements<G>& powers) const;

    const G& group_;
    const Ciphertexts<G>& list_;
};

} // namespace pkx::proofs
