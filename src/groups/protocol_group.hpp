// What ElGamal and the protocols built on it ask of a group, beyond PrimeOrderGroup.
#pragma once

#include "core/hash.hpp"
#include "core/parallel.hpp"
#include "groups/group.hpp"

namespace pkx {

/// Any number of threads may use a group and its tables at once. All is constant-time, except what
/// is named _vartime, and the list and pair functions, whose inputs are public.
///
/// An Exponent is a secret for Diffie-Hellman and encryption, as short as the group safely allows.
/// It has no arithmetic: a proof or a signature would leak a short secret, so their nonces are
/// Scalars. scalar_of gives its value, to be a witness.
///
/// A FixedBase stands for a base that will be raised many times. It is cheap to make, and builds
/// its table once it has been used often enough to repay that.
///
/// products and products_vartime take products of any length, on all cores. A long one costs about
/// a quarter of a power for each term, or in variable time a twentieth. The time of
/// products_vartime depends on the exponents alone.
///
/// hash_to_element never gives the identity, and nobody knows the logarithm of what it gives.
///
/// coordinates is an injective, canonical spelling that is cheaper than encode: hash it to derive a
/// key from a secret element. lookup_key is 64 bits of it, for hash tables; it may collide.
///
/// encode_list takes any elements, the identity included, and decode_list accepts only what it
/// writes for that count. The length is list_size(count), and on rare occasions a few bytes more,
/// so store it as a blob. Both use every core. With has_plain_lists, a list is just its elements'
/// encodings in a row.
///
/// encode_pair writes an element and a scalar together in pair_size() bytes. It may, rarely, report
/// that it cannot. decode_pair is as strict as decode.
// clang-format off
template <class G>
concept ProtocolGroup = PrimeOrderGroup<G> &&
    requires(const G& group, const typename G::Element& a, const typename G::Exponent& exponent,
             const typename G::FixedBase& fixed, const Scalar& scalar, ct::Mask mask, Rng& rng,
             const Hash& hash, std::span<const Product<typename G::Element>> batch,
             std::span<const typename G::Element> list, ByteView bytes, std::size_t count,
             MutableByteView out) {
    { group.identity() } -> std::same_as<typename G::Element>;
    { group.invert(a) } -> std::same_as<typename G::Element>;
    { group.select(mask, a, a) } -> std::same_as<typename G::Element>; // if set, if clear
    { group.hash_to_element(hash) } -> std::same_as<typename G::Element>;

    { group.random_exponent(rng) } -> std::same_as<typename G::Exponent>;
    { group.scalar_of(exponent) } -> std::same_as<Scalar>;
    { group.power(a, exponent) } -> std::same_as<typename G::Element>;
    { group.fixed_base(a) } -> std::same_as<typename G::FixedBase>;
    { group.power(fixed, exponent) } -> std::same_as<typename G::Element>;
    { group.power(fixed, scalar) } -> std::same_as<typename G::Element>;
    { group.products_vartime(batch) } -> std::same_as<std::vector<typename G::Element>>;
    { group.power_cost() } -> std::same_as<Microseconds>;

    { group.coordinates(a) } -> std::same_as<SecretBytes>;
    { group.lookup_key(a) } -> std::same_as<std::uint64_t>;
    { G::has_plain_lists } -> std::same_as<const bool&>;
    { group.list_size(count) } -> std::same_as<std::size_t>;
    { group.encode_list(list) } -> std::same_as<Bytes>;
    { group.decode_list(bytes, count) }
        -> std::same_as<std::optional<std::vector<typename G::Element>>>;
    { group.pair_size() } -> std::same_as<std::size_t>;
    { group.encode_pair(a, scalar, out) } -> std::same_as<bool>;
    { group.decode_pair(bytes) }
        -> std::same_as<std::optional<std::pair<typename G::Element, Scalar>>>;
};
// clang-format on

template <ProtocolGroup G>
typename G::Element product_vartime(const G& group, const Product<typename G::Element>& powers) {
    return std::move(group.products_vartime({&powers, 1}).front());
}

template <PrimeOrderGroup G>
Bytes encoded(const G& group, const typename G::Element& a) {
    Bytes bytes(group.encoded_size());
    group.encode(a, bytes);
    return bytes;
}

} // namespace pkx
