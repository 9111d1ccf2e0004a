#include "protocols/proofs/decryption.hpp"

#include "arith/shamir.hpp"
#include "groups/ristretto255.hpp"
#include "groups/torus.hpp"

namespace pkx::proofs {

template <ProtocolGroup G>
Hash Decryption<G>::binding(const Context& context, const Element& public_share,
                            ByteView elements) const {
    return context.hash("decryption")
        .add(group_.coordinates(public_share))
        .add(list_.encoding)
        .add(elements);
}

template <ProtocolGroup G>
Statement<G> Decryption<G>::statement(const Hash& binding, const Element& public_share,
                                      const Elements<G>& powers) const {
    // The weights hash the powers, so false ones cannot be made to cancel.
    const Hash seed = Hash("decryption-weight").add(binding.digest());
    std::vector<Scalar> weights(list_.size());
    Product<Element> all_d;
    Product<Element> all_powers;
    for (std::size_t i = 0; i < list_.size(); ++i) {
        weights[i] = group_.scalars().reduce(challenge_of(Hash(seed).add(i)));
        all_d.push_back({list_.d(i), weights[i]});
        all_powers.push_back({powers[i], weights[i]});
    }
    return equal_logarithms(group_, public_share, product_vartime(group_, all_d),
                            product_vartime(group_, all_powers));
}

template <ProtocolGroup G>
Proved Decryption<G>::make_part(const Context& context, const Element& public_share,
                                const Scalar& share, Rng& rng) const {
    std::vector<Product<Element>> batch;
    for (std::size_t i = 0; i < list_.size(); ++i) batch.push_back({{list_.d(i), share}});
    Elements<G> powers = group_.products(batch);
    const Bytes elements = publish_list(group_, powers);
    const Hash hash = binding(context, public_share, elements);
    const Witness witness{{share}};
    return {elements, statement(hash, public_share, powers).prove(hash, {&witness, 1}, rng)};
}

template <ProtocolGroup G>
Elements<G> Decryption<G>::read_part(const Context& context, const Element& public_share,
                                     ByteView elements, ByteView proof) const {
    Elements<G> powers = read_list(group_, elements, list_.size());
    const Hash hash = binding(context, public_share, elements);
    if (!statement(hash, public_share, powers).verify_vartime(hash, proof)) {
        throw damaged("it does not prove that it decrypts truly");
    }
    return powers;
}

template <ProtocolGroup G>
Elements<G> Decryption<G>::combine_vartime(const Parts& parts) const {
    std::vector<std::uint32_t> numbers;
    for (const auto& part : parts) numbers.push_back(static_cast<std::uint32_t>(part.first + 1));
    const std::vector<Scalar> weights = share_weights(group_.scalars(), numbers);
    std::vector<Product<Element>> batch(list_.size());
    for (std::size_t j = 0; j < numbers.size(); ++j) {
        const Elements<G>& powers = parts.at(numbers[j] - 1);
        for (std::size_t i = 0; i < batch.size(); ++i) batch[i].push_back({powers[i], weights[j]});
    }
    Elements<G> messages = group_.products_vartime(batch);
    for (std::size_t i = 0; i < messages.size(); ++i) {
        messages[i] = group_.multiply(list_.e(i), group_.invert(messages[i]));
    }
    return messages;
}

template class Decryption<Ristretto255>;
template class Decryption<Torus>;

} // namespace pkx::proofs
