// What a scheme may ask of a group of prime order. Notation is multiplicative.
#pragma once

#include "arith/scalar.hpp"

#include <concepts>

namespace pkx {

/// base^exponent. Both must outlive it.
template <class Element>
struct Power {
    const Element& base;
    const Scalar& exponent;
};

template <class Element>
using Product = std::vector<Power<Element>>;

/// Everything is constant-time in elements and scalars, except decode, whose input is public.
///
/// decode accepts only the canonical encoding of an element of the prime-order group, and never
/// the identity, which no honest key or ciphertext holds.
///
/// products evaluates many products of powers in one call, so that a group can share squarings
/// and fill its SIMD lanes and threads. Its time may depend on each exponent's public bound.
// clang-format off
template <class G>
concept PrimeOrderGroup = requires(const G& group, const typename G::Element& a, ByteView bytes,
                                   MutableByteView out,
                                   std::span<const Product<typename G::Element>> batch) {
    { group.scalars() } -> std::same_as<const ScalarField&>;
    { group.generator() } -> std::same_as<const typename G::Element&>;
    { group.encoded_size() } -> std::same_as<std::size_t>;
    { group.encode(a, out) };
    { group.decode(bytes) } -> std::same_as<std::optional<typename G::Element>>;
    { group.multiply(a, a) } -> std::same_as<typename G::Element>;
    { group.equal(a, a) } -> std::same_as<ct::Mask>;
    { group.products(batch) } -> std::same_as<std::vector<typename G::Element>>;
};
// clang-format on

template <PrimeOrderGroup G>
typename G::Element product(const G& group, const Product<typename G::Element>& powers) {
    return std::move(group.products({&powers, 1}).front());
}

template <PrimeOrderGroup G>
typename G::Element power(const G& group, const typename G::Element& base, const Scalar& exponent) {
    return product(group, {{base, exponent}});
}

} // namespace pkx
