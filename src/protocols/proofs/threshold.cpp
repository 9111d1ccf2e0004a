#include "protocols/proofs/threshold.hpp"

#include "arith/shamir.hpp"
#include "groups/ristretto255.hpp"
#include "groups/torus.hpp"

namespace pkx::proofs {

Dealer::Dealer(const ScalarField& field, std::size_t threshold, Rng& rng)
    : transport(field.random(rng)) {
    while (coefficients.size() < threshold) coefficients.push_back(field.random(rng));
}

template <ProtocolGroup G>
Statement<G> KeyGeneration<G>::possession(const Elements<G>& list) const {
    Statement<G> statement(group_);
    const ElementId g = statement.add(group_.generator());
    const ElementId transport = statement.add(list[0]);
    const ElementId constant = statement.add(list[1]);
    statement.require({{transport, {{g, 0}}}, {constant, {{g, 1}}}});
    return statement;
}

template <ProtocolGroup G>
Proved KeyGeneration<G>::commit(const Context& context, const Dealer& dealer, Rng& rng) const {
    Elements<G> list{power(group_, group_.generator(), dealer.transport)};
    for (const Scalar& coefficient : dealer.coefficients) {
        list.push_back(power(group_, group_.generator(), coefficient));
    }
    const Bytes elements = publish_list(group_, list);
    const Witness witness{{dealer.transport, dealer.coefficients[0]}};
    return {elements, possession(list).prove(context.hash("key-commitment").add(elements),
                                             {&witness, 1}, rng)};
}

template <ProtocolGroup G>
auto KeyGeneration<G>::read_commitment(const Context& context, ByteView elements,
                                       ByteView proof) const -> Commitment {
    const Elements<G> list = read_list(group_, elements, 1 + threshold_);
    for (const Element& element : list) {
        if (equal_vartime(group_, element, group_.identity())) {
            throw damaged("it commits to a secret of zero");
        }
    }
    if (!possession(list).verify_vartime(context.hash("key-commitment").add(elements), proof)) {
        throw damaged("it does not prove knowledge of its secrets");
    }
    return {list.front(), {list.begin() + 1, list.end()}};
}

template <ProtocolGroup G>
Scalar KeyGeneration<G>::pad(Route route, const Element& link) const {
    Hash hash("key-share-pad");
    hash.add(scope_).add(route.dealer + 1).add(route.holder + 1).add(group_.coordinates(link));
    Rng stream = hash.stream();
    return group_.scalars().random(stream);
}

template <ProtocolGroup G>
Scalar KeyGeneration<G>::sealed_share(const Dealer& dealer, Route route,
                                      const Element& link) const {
    const ScalarField& field = group_.scalars();
    const auto number = static_cast<std::uint32_t>(route.holder + 1);
    return field.add(share_for(field, dealer.coefficients, number), pad(route, link));
}

template <ProtocolGroup G>
std::optional<Scalar> KeyGeneration<G>::unseal(const Scalar& sealed, const Commitment& dealer,
                                               Route route, const Element& link) const {
    Scalar share = group_.scalars().subtract(sealed, pad(route, link));
    // The holder goes on to confirm or to complain, in public.
    if (!ct::declassify(group_.equal(power(group_, group_.generator(), share),
                                     public_share_vartime(dealer.coefficients, route.holder)))) {
        return std::nullopt;
    }
    return share;
}

template <ProtocolGroup G>
Proved KeyGeneration<G>::reveal_link(const Context& context, const Dealer& own,
                                     const Commitment& other, Rng& rng) const {
    Element transport = power(group_, group_.generator(), own.transport);
    ct::declassify(memory_of(transport)); // it is in the party's commitment
    Elements<G> list{link(own, other)};
    const Bytes elements = publish_list(group_, list);
    const Witness witness{{own.transport}};
    return {elements, equal_logarithms(group_, transport, other.transport, list[0])
                          .prove(context.hash("key-link"), {&witness, 1}, rng)};
}

template <ProtocolGroup G>
auto KeyGeneration<G>::read_link(const Context& context, const Commitment& revealer,
                                 const Commitment& other, ByteView elements, ByteView proof) const
    -> Element {
    Element link = read_list(group_, elements, 1).front();
    if (!equal_logarithms(group_, revealer.transport, other.transport, link)
             .verify_vartime(context.hash("key-link"), proof)) {
        throw damaged("it does not prove the key that it reveals");
    }
    return link;
}

template <ProtocolGroup G>
Elements<G> KeyGeneration<G>::join(std::span<const Commitment> commitments) const {
    Elements<G> joint(threshold_, group_.identity());
    for (const Commitment& commitment : commitments) {
        for (std::size_t k = 0; k < threshold_; ++k) {
            joint[k] = group_.multiply(joint[k], commitment.coefficients[k]);
        }
    }
    return joint;
}

template <ProtocolGroup G>
auto KeyGeneration<G>::public_share_vartime(const Elements<G>& coefficients,
                                            std::size_t party) const -> Element {
    const Scalar x = group_.scalars().from_u64(party + 1);
    Element value = coefficients.back();
    for (std::size_t k = coefficients.size() - 1; k-- > 0;) {
        value = group_.multiply(product_vartime(group_, {{value, x}}), coefficients[k]);
    }
    return value;
}

template class KeyGeneration<Ristretto255>;
template class KeyGeneration<Torus>;

} // namespace pkx::proofs
