#include "protocols/proofs/range.hpp"

#include "groups/ristretto255.hpp"
#include "groups/torus.hpp"

namespace pkx::proofs {

Range Range::up_to(std::uint64_t largest) {
    Range range;
    const std::uint64_t top = std::bit_floor(largest);
    for (std::uint64_t weight = 1; weight < top; weight *= 2) range.weights_.push_back(weight);
    range.weights_.push_back(largest - (top - 1));
    return range;
}

Range Range::one_of(std::size_t count) {
    Range range;
    for (std::uint64_t weight = 0; weight < count; ++weight) range.weights_.push_back(weight);
    range.has_one_bit_set_ = true;
    return range;
}

SecretVector<std::uint64_t> Range::bits_of(std::uint64_t value) const {
    SecretVector<std::uint64_t> bits(size());
    if (has_one_bit_set_) {
        for (std::size_t j = 0; j < size(); ++j) bits[j] = ct::equal(value, j).bits() & 1;
        return bits;
    }
    const std::size_t top = size() - 1;
    bits[top] = value >> top;
    const std::uint64_t rest = value - (ct::Mask::from_bit(bits[top]).bits() & weights_[top]);
    for (std::size_t j = 0; j < top; ++j) bits[j] = rest >> j & 1;
    return bits;
}

template <ProtocolGroup G>
RangeProofs<G>::RangeProofs(const G& group, Element key, Range range)
    : group_(group), key_(std::move(key)), inverse_g_(group.invert(group.generator())),
      range_(std::move(range)) {}

template <ProtocolGroup G>
Statement<G> RangeProofs<G>::statement(const Ciphertexts<G>& bits) const {
    Statement<G> statement(group_);
    const ElementId g = statement.add(group_.generator());
    const ElementId key = statement.add(key_);
    const auto is_zero = [&](ElementId d, ElementId e) {
        return Relation{{d, {{g, 0}}}, {e, {{key, 0}}}};
    };
    Element all_d = group_.identity();
    Element all_e_less_one = inverse_g_;
    for (std::size_t j = 0; j < bits.size(); ++j) {
        const ElementId d = statement.add(bits.d(j));
        const ElementId e = statement.add(bits.e(j));
        const ElementId e_less_one = statement.add(group_.multiply(bits.e(j), inverse_g_));
        statement.require_one_of({is_zero(d, e), is_zero(d, e_less_one)});
        all_d = group_.multiply(all_d, bits.d(j));
        all_e_less_one = group_.multiply(all_e_less_one, bits.e(j));
    }
    if (range_.has_one_bit_set()) {
        const ElementId d = statement.add(all_d);
        statement.require(is_zero(d, statement.add(all_e_less_one)));
    }
    return statement;
}

template <ProtocolGroup G>
auto RangeProofs<G>::encrypt(const Context& context, std::uint64_t value, Rng& rng) const
    -> Encrypted {
    const ScalarField& field = group_.scalars();
    const auto g = group_.fixed_base(group_.generator());
    const auto key = group_.fixed_base(key_);
    Elements<G> list;
    std::vector<Witness> witnesses;
    Scalar all_k = field.from_u64(0);
    for (const std::uint64_t bit : range_.bits_of(value)) {
        const Scalar k = field.random(rng);
        const Element mask = group_.power(key, k);
        list.push_back(group_.power(g, k));
        list.push_back(group_.select(ct::Mask::from_bit(bit),
                                     group_.multiply(mask, group_.generator()), mask));
        witnesses.push_back({{k}, bit});
        all_k = field.add(all_k, k);
    }
    if (range_.has_one_bit_set()) witnesses.push_back({{all_k}});
    auto bits = Ciphertexts<G>::publish(group_, std::move(list));
    Bytes proof = statement(bits).prove(context.hash("range"), witnesses, rng);
    return {std::move(bits), std::move(proof)};
}

template <ProtocolGroup G>
Check<G> RangeProofs<G>::check(const Context& context, const Ciphertexts<G>& bits,
                               ByteView proof) const {
    return statement(bits).check(context.hash("range"), proof);
}

template <ProtocolGroup G>
Elements<G> RangeProofs<G>::weigh_vartime(const Elements<G>& bits) const {
    // Horner's rule over the binary digits of all the weights at once.
    Elements<G> number(2, group_.identity());
    for (std::uint64_t digit = std::bit_floor(std::ranges::max(range_.weights())); digit != 0;
         digit /= 2) {
        for (const std::size_t half : {0, 1}) {
            number[half] = group_.multiply(number[half], number[half]);
            for (std::size_t j = 0; j < range_.size(); ++j) {
                if ((range_.weights()[j] & digit) == 0) continue;
                number[half] = group_.multiply(number[half], bits[2 * j + half]);
            }
        }
    }
    return number;
}

template class RangeProofs<Ristretto255>;
template class RangeProofs<Torus>;

} // namespace pkx::proofs
