// A number encrypted bit by bit, with a proof that it is in range: the ballots of Cramer, Gennaro
// and Schoenmakers, "A Secure and Optimally Efficient Multi-Authority Election Scheme".
#pragma once

#include "protocols/proofs/ciphertexts.hpp"
#include "protocols/proofs/sigma.hpp"

namespace pkx::proofs {

/// The numbers from zero to some largest one, each spelled as a weighted sum of bits.
class Range {
public:
    /// In binary, but that the top bit weighs just enough to reach `largest`, which is not zero.
    [[nodiscard]] static Range up_to(std::uint64_t largest);
    /// A bit for each number below `count`, of which exactly one is set.
    [[nodiscard]] static Range one_of(std::size_t count);

    [[nodiscard]] std::span<const std::uint64_t> weights() const { return weights_; }
    [[nodiscard]] std::size_t size() const { return weights_.size(); }
    [[nodiscard]] bool has_one_bit_set() const { return has_one_bit_set_; }
    /// `value` is in the range.
    [[nodiscard]] SecretVector<std::uint64_t> bits_of(std::uint64_t value) const;

private:
    Range() = default;

    std::vector<std::uint64_t> weights_;
    bool has_one_bit_set_ = false;
};

template <ProtocolGroup G>
class RangeProofs {
public:
    using Element = typename G::Element;

    struct Encrypted {
        Ciphertexts<G> bits;
        Bytes proof;
    };

    RangeProofs(const G& group, Element key, Range range);

    [[nodiscard]] const Range& range() const { return range_; }

    /// The proof also shows that the prover knows the value, so it cannot be another's.
    [[nodiscard]] Encrypted encrypt(const Context& context, std::uint64_t value, Rng& rng) const;
    /// For failures_vartime. `bits` has the range's size.
    [[nodiscard]] Check<G> check(const Context& context, const Ciphertexts<G>& bits,
                                 ByteView proof) const;

    /// From d and e of each bit, or of each bit's sum over many numbers, those of the number.
    [[nodiscard]] Elements<G> weigh_vartime(const Elements<G>& bits) const;

private:
    [[nodiscard]] Statement<G> statement(const Ciphertexts<G>& bits) const;

    const G& group_;
    Element key_;
    Element inverse_g_;
    Range range_;
};

} // namespace pkx::proofs
