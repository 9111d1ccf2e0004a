// Points of the curve -x^2 + y^2 = 1 + d x^2 y^2 modulo 2^255 - 19, as the elements of ristretto255
// (RFC 9496). libsodium offers that group only as bytes, which each addition must decode and encode
// at 80 times its own cost.
//
// Notation is additive here. All is constant-time, except what is named _vartime.
#pragma once

#include "arith/scalar.hpp"

namespace pkx::curve25519 {

/// A field element whose limbs are each at most Units (2^51 + 2^13).
template <unsigned Units>
struct Bounded {
    std::uint64_t v[5];
};
using Residue = Bounded<1>;

/// Extended coordinates: the point is (x/z, y/z), and t is xy/z. The identity, until assigned.
struct Point {
    Residue x{};
    Residue y{{1}};
    Residue z{{1}};
    Residue t{};
};

[[nodiscard]] Point add(const Point& a, const Point& b);
[[nodiscard]] Point negate(const Point& a);
[[nodiscard]] Point select(ct::Mask condition, const Point& if_set, const Point& if_clear);

// Four points stand for each element, and these treat them as one.

using Encoding = std::array<std::uint8_t, 32>;

[[nodiscard]] Point generator();
[[nodiscard]] ct::Mask equal(const Point& a, const Point& b);
[[nodiscard]] Encoding encode(const Point& a);
/// Empty unless canonical. Only that verdict leaks.
[[nodiscard]] std::optional<Point> decode(std::span<const std::uint8_t, 32> bytes);
[[nodiscard]] Point from_uniform_bytes(std::span<const std::uint8_t, 64> bytes);

} // namespace pkx::curve25519
