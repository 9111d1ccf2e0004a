#include "protocols/agree/agree.hpp"

#include "protocols/elements.hpp"
#include "schemes/elgamal/keys.hpp"

namespace pkx::agree {
namespace {

/// shared(i) is the Diffie-Hellman secret of element i.
template <ProtocolGroup G, class Shared>
Keys derive_keys(const G& group, const KeyedList& message, Progress& progress,
                 const Shared& shared) {
    Hash prefix("agreed-key");
    prefix.add(object_digest(message_type, message.scheme->name(), message.encode()));
    Keys keys(message.count);
    for_each_item(keys.size(), group.power_cost(), progress, [&](std::size_t i) {
        const SecretBytes secret = group.coordinates(shared(i));
        keys[i] = Hash(prefix).add(i).add(secret).key<Key>();
    });
    return keys;
}

template <ProtocolGroup G>
Offer send_in(const G& group, const PublicKey& key, std::size_t count, Rng& rng,
              Progress& progress) {
    const auto g = group.fixed_base(group.generator());
    const auto a = group.fixed_base(elgamal::public_element(group, key, Use::agree));
    std::vector<std::optional<typename G::Exponent>> exponents(count);
    Elements<G> list(count);
    for_each_exponent(group, count, rng, progress, [&](std::size_t i, typename G::Exponent k) {
        list[i] = group.power(g, k);
        exponents[i] = std::move(k);
    });
    KeyedList message{&key.scheme(), key.fingerprint(), count, publish_list(group, list)};
    Keys keys = derive_keys(group, message, progress,
                            [&](std::size_t i) { return group.power(a, *exponents[i]); });
    return {std::move(message), std::move(keys)};
}

template <ProtocolGroup G>
Keys receive_in(const G& group, const SecretKey& key, const KeyedList& message,
                Progress& progress) {
    const auto a = elgamal::secret_exponent(group, key, Use::agree);
    const Elements<G> list = read_list(group, message.elements, message.count);
    const auto identity = group.identity();
    return derive_keys(group, message, progress, [&](std::size_t i) {
        if (equal_vartime(group, list[i], identity)) {
            throw damaged("element " + std::to_string(i + 1) +
                          " is the identity, whose key anyone could compute");
        }
        return group.power(list[i], a);
    });
}

} // namespace

Offer send(const PublicKey& key, std::size_t count, Rng& rng, Progress& progress) {
    require_list_length(count);
    progress.expect(2 * count);
    return elgamal::visit_group(
        key.scheme(), [&](const auto& group) { return send_in(group, key, count, rng, progress); });
}

Keys receive(const SecretKey& key, const KeyedList& message, Progress& progress) {
    message.require_key(key.scheme(), key.fingerprint());
    progress.expect(message.count);
    return elgamal::visit_group(
        key.scheme(), [&](const auto& group) { return receive_in(group, key, message, progress); });
}

} // namespace pkx::agree
