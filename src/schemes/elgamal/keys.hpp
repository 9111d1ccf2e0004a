// The group behind an elgamal scheme, and what its keys hold for each use.
//
// Decrypting a tally or a key sequence answers Diffie-Hellman queries, so each use has its own
// exponent, derived from the secret key's seed. The public key is the four powers of the generator.
#pragma once

#include "core/error.hpp"
#include "groups/ristretto255.hpp"
#include "groups/torus.hpp"
#include "schemes/keys.hpp"

#include <variant>

namespace pkx::elgamal {

using AnyGroup = std::variant<const Ristretto255*, const Torus*>;

/// It lives as long as the scheme. A scheme of another family is a usage Error.
[[nodiscard]] AnyGroup group_of(const Scheme& scheme);

/// Calls visitor(group) with the group's own type.
template <class Visitor>
decltype(auto) visit_group(const Scheme& scheme, const Visitor& visitor) {
    return std::visit([&](const auto* group) -> decltype(auto) { return visitor(*group); },
                      group_of(scheme));
}

/// In the order of a public key's elements.
constexpr std::array key_uses{Use::encrypt, Use::sign, Use::tally, Use::agree};

/// The stream from which a secret key draws its exponent for one use.
[[nodiscard]] Rng exponent_stream(const Scheme& scheme, ByteView secret_key, Use use);

/// Validates every element, so that a key is good for all of its uses or for none.
template <ProtocolGroup G>
typename G::Element public_element(const G& group, ByteView public_key, Use use) {
    const std::size_t size = group.encoded_size();
    typename G::Element wanted;
    for (std::size_t i = 0; i < key_uses.size(); ++i) {
        const auto element = group.decode(public_key.subspan(i * size, size));
        if (!element) throw damaged("the public key holds a value that is not in its group");
        if (key_uses[i] == use) wanted = *element;
    }
    return wanted;
}

/// g^a, where `group` is the key's own and `use` is encrypt, tally or agree.
template <ProtocolGroup G>
typename G::Element public_element(const G& group, const PublicKey& key, Use use) {
    key.scheme().require(use);
    return public_element(group, key.bytes(), use);
}

/// The exponent a of that element.
template <ProtocolGroup G>
typename G::Exponent secret_exponent(const G& group, const SecretKey& key, Use use) {
    key.scheme().require(use);
    Rng stream = exponent_stream(key.scheme(), key.bytes(), use);
    return group.random_exponent(stream);
}

} // namespace pkx::elgamal
