// The field of p = 2^31 - 1 elements. Everything here is constant-time.
#pragma once

#include "core/random.hpp"

namespace pkx::m31 {

/// Always below p.
using Element = std::uint32_t;

constexpr Element p = (1U << 31) - 1;

/// A smaller number of the same residue, because 2^31 = 1.
constexpr std::uint64_t fold(std::uint64_t value) {
    return (value & p) + (value >> 31);
}

/// `value` is below 2p.
constexpr Element reduce_once(std::uint64_t value) {
    return static_cast<Element>((value + ((value + 1) >> 31)) & p);
}

constexpr Element add(Element a, Element b) {
    return reduce_once(std::uint64_t{a} + b);
}

constexpr Element negate(Element a) {
    return reduce_once(p - a);
}

constexpr Element multiply(Element a, Element b) {
    return reduce_once(fold(std::uint64_t{a} * b));
}

/// Zero for zero.
[[nodiscard]] Element invert(Element a);

/// A square root of a / b if there is one, otherwise of -a / b. Zero if either is zero.
[[nodiscard]] Element sqrt_ratio(Element a, Element b);

/// One draw of 32-bit words, each reduced modulo p. Zero and one come up slightly more often than
/// the rest, which spares a rejection loop.
void fill_random(std::span<Element> out, Rng& rng);

} // namespace pkx::m31
