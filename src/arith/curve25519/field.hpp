// Integers modulo p = 2^255 - 19, in five limbs of 51 bits. All is constant-time.
//
// Sums are not carried, so limbs grow. A value's type says by how much, and a formula that could
// overflow does not compile.
#pragma once

#include "arith/curve25519/point.hpp"

namespace pkx::curve25519 {

using Wide = unsigned __int128;
constexpr std::uint64_t limb_mask = (std::uint64_t{1} << 51) - 1;

template <unsigned Wider, unsigned A>
requires(A <= Wider) [[gnu::always_inline]] inline Bounded<Wider> widen(const Bounded<A>& a) {
    return {{a.v[0], a.v[1], a.v[2], a.v[3], a.v[4]}};
}

template <unsigned A, unsigned B>
[[gnu::always_inline]] inline Bounded<A + B> operator+(const Bounded<A>& a, const Bounded<B>& b) {
    return {{a.v[0] + b.v[0], a.v[1] + b.v[1], a.v[2] + b.v[2], a.v[3] + b.v[3], a.v[4] + b.v[4]}};
}

/// (A + 1) p - a, in which no limb borrows.
template <unsigned A>
[[gnu::always_inline]] inline Bounded<A + 1> operator-(const Bounded<A>& a) {
    constexpr std::uint64_t low = (A + 1) * (limb_mask - 18);
    constexpr std::uint64_t high = (A + 1) * limb_mask;
    return {{low - a.v[0], high - a.v[1], high - a.v[2], high - a.v[3], high - a.v[4]}};
}

template <unsigned A, unsigned B>
[[gnu::always_inline]] inline Bounded<A + B + 1> operator-(const Bounded<A>& a,
                                                           const Bounded<B>& b) {
    return a + -b;
}

/// Each column is below 2^115, and the last below 2^110.5, so that 19 times its carry fits a word.
[[gnu::always_inline]] inline Residue carry(Wide c0, Wide c1, Wide c2, Wide c3, Wide c4) {
    const auto low = [](Wide c) { return static_cast<std::uint64_t>(c) & limb_mask; };
    const auto high = [](Wide c) { return static_cast<std::uint64_t>(c >> 51); };
    c1 += high(c0);
    c2 += high(c1);
    c3 += high(c2);
    c4 += high(c3);
    const std::uint64_t first = low(c0) + 19 * high(c4);
    return {{first & limb_mask, low(c1) + (first >> 51), low(c2), low(c3), low(c4)}};
}

template <unsigned A>
[[gnu::always_inline]] inline Residue carry(const Bounded<A>& a) {
    return carry(a.v[0], a.v[1], a.v[2], a.v[3], a.v[4]);
}

/// A column is at most 77 A B 2^102, and the last 5 A B 2^102.
template <unsigned A, unsigned B>
requires(A* B <= 64) [[gnu::always_inline]] inline Residue operator*(const Bounded<A>& a,
                                                                     const Bounded<B>& b) {
    const Wide a0 = a.v[0], a1 = a.v[1], a2 = a.v[2], a3 = a.v[3], a4 = a.v[4];
    const std::uint64_t b0 = b.v[0], b1 = b.v[1], b2 = b.v[2], b3 = b.v[3], b4 = b.v[4];
    const std::uint64_t f1 = 19 * b1, f2 = 19 * b2, f3 = 19 * b3, f4 = 19 * b4; // 2^255 is 19
    return carry(a0 * b0 + a1 * f4 + a2 * f3 + a3 * f2 + a4 * f1,
                 a0 * b1 + a1 * b0 + a2 * f4 + a3 * f3 + a4 * f2,
                 a0 * b2 + a1 * b1 + a2 * b0 + a3 * f4 + a4 * f3,
                 a0 * b3 + a1 * b2 + a2 * b1 + a3 * b0 + a4 * f4,
                 a0 * b4 + a1 * b3 + a2 * b2 + a3 * b1 + a4 * b0);
}

template <unsigned A>
requires(A <= 8) [[gnu::always_inline]] inline Residue square(const Bounded<A>& a) {
    const std::uint64_t a0 = a.v[0], a1 = a.v[1], a2 = a.v[2], a3 = a.v[3], a4 = a.v[4];
    const std::uint64_t d0 = 2 * a0, d1 = 2 * a1, d2 = 2 * a2, d3 = 2 * a3;
    const std::uint64_t f3 = 19 * a3, f4 = 19 * a4;
    return carry(Wide{a0} * a0 + Wide{d1} * f4 + Wide{d2} * f3,
                 Wide{d0} * a1 + Wide{d2} * f4 + Wide{a3} * f3,
                 Wide{d0} * a2 + Wide{a1} * a1 + Wide{d3} * f4,
                 Wide{d0} * a3 + Wide{d1} * a2 + Wide{a4} * f4,
                 Wide{d0} * a4 + Wide{d1} * a3 + Wide{a2} * a2);
}

template <unsigned A>
[[gnu::always_inline]] inline Bounded<A> select(ct::Mask condition, const Bounded<A>& if_set,
                                                const Bounded<A>& if_clear) {
    const auto limb = [&](std::size_t i) { return condition.select(if_set.v[i], if_clear.v[i]); };
    return {{limb(0), limb(1), limb(2), limb(3), limb(4)}};
}

constexpr Residue zero{};
constexpr Residue one{{1}};
/// The curve's d is -121665/121666.
constexpr Residue curve_d{
    {0x34dca135978a3, 0x1a8283b156ebd, 0x5e7a26001c029, 0x739c663a03cbb, 0x52036cee2b6ff}};
constexpr Residue root_of_minus_one{
    {0x61b274a0ea0b0, 0xd5a5fc8f189d, 0x7ef5e9cbd0c60, 0x78595a6804c9e, 0x2b8324804fc1d}};

/// The least value, little-endian.
[[nodiscard]] Encoding bytes_of_residue(const Residue& a);
/// Ignores the top bit.
[[nodiscard]] Residue residue_of(std::span<const std::uint8_t, 32> bytes);

[[nodiscard]] ct::Mask equal(const Residue& a, const Residue& b);
/// Whether the least value is odd.
[[nodiscard]] ct::Mask is_negative(const Residue& a);
[[nodiscard]] Residue negate_if(ct::Mask condition, const Residue& a);
[[nodiscard]] Residue absolute(const Residue& a);
/// Zero for zero.
[[nodiscard]] Residue invert(const Residue& a);

struct SquareRoot {
    ct::Mask exists;
    Residue value; ///< not negative
};

/// Of u/v, or else of root_of_minus_one u/v: SQRT_RATIO_M1 in RFC 9496.
[[nodiscard]] SquareRoot root_of_ratio(const Residue& u, const Residue& v);

} // namespace pkx::curve25519
