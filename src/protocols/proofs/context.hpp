// What every proof is bound to, and where its nonces come from. docs/proofs.md specifies the bytes.
#pragma once

#include "arith/scalar.hpp"
#include "core/codec.hpp"
#include "core/hash.hpp"

namespace pkx::proofs {

/// A proof that was made in one context fails in every other.
struct Context {
    std::string scheme;
    Digest scope;  ///< a key's fingerprint, or an election's ID
    Digest prover; ///< a fingerprint, or whatever else sets the prover apart in that scope

    /// The start of every hash that a proof depends on.
    [[nodiscard]] Hash hash(std::string_view label) const {
        return Hash(label).add(scheme).add(scope).add(prover);
    }
};

/// An integer of 128 bits, as a challenge or as a weight.
using Challenge = std::array<std::uint8_t, 16>;
[[nodiscard]] Challenge challenge_of(const Hash& hash);

/// Hedged: whoever can predict or repeat `rng` still lacks the secrets, and no nonce serves for two
/// statements.
[[nodiscard]] Rng hedged_nonces(const Digest& statement, std::span<const Scalar> secrets, Rng& rng);

/// nonce - challenge * secret
[[nodiscard]] Scalar respond(const ScalarField& field, const Scalar& nonce, const Scalar& challenge,
                             const Scalar& secret);

/// Writes a scalar of a proof, which makes it public.
void publish_scalar(ByteWriter& writer, const ScalarField& field, const Scalar& value);
/// One that is not reduced is a bad-input Error.
[[nodiscard]] Scalar read_scalar(ByteReader& reader, const ScalarField& field);

} // namespace pkx::proofs
