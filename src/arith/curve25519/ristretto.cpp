// Section 4.3 of RFC 9496, with its names.
#include "arith/curve25519/field.hpp"

namespace pkx::curve25519 {
namespace {

constexpr Residue sqrt_ad_minus_one{
    {0x7f6a0497b2e1b, 0x1836f0a97afd2, 0x7d747f6be7638, 0x456079e7e6498, 0x376931bf2b834}};
constexpr Residue invsqrt_a_minus_d{
    {0xfdaa805d40ea, 0x2eb482e57d339, 0x7610274bc58, 0x6510b613dc8ff, 0x786c8905cfaff}};
constexpr Residue one_minus_d_sq{
    {0x409c1945fc176, 0x719abc6a1fc4f, 0x1c37f90b20684, 0x6bccca55eedf, 0x29072a8b2b3e}};
constexpr Residue d_minus_one_sq{
    {0x55aaa44ed4d20, 0x59603c3332635, 0x26d3baf4a7928, 0x120a66e6997a9, 0x5968b37af66c2}};

Point map_to_point(const Residue& t) {
    const Residue r = root_of_minus_one * square(t);
    const Residue u = (r + one) * one_minus_d_sq;
    const Residue v = -(one + r * curve_d) * (r + curve_d);
    const auto [was_square, root] = root_of_ratio(u, v);
    const Residue s = select(was_square, root, carry(-absolute(root * t)));
    const Residue c = select(was_square, carry(-one), r);
    const auto w0 = (s + s) * v;
    const auto w1 = (c * (r - one) * d_minus_one_sq - v) * sqrt_ad_minus_one;
    const Residue ss = square(s);
    const auto w2 = one - ss;
    const auto w3 = one + ss;
    return {w0 * w3, w2 * w1, w1 * w3, w0 * w2};
}

} // namespace

Point generator() {
    constexpr Residue x{
        {0x62d608f25d51a, 0x412a4b4f6592a, 0x75b7171a4b31d, 0x1ff60527118fe, 0x216936d3cd6e5}};
    constexpr Residue y{
        {0x6666666666658, 0x4cccccccccccc, 0x1999999999999, 0x3333333333333, 0x6666666666666}};
    return {x, y, one, x * y};
}

ct::Mask equal(const Point& a, const Point& b) {
    return equal(a.x * b.y, a.y * b.x) | equal(a.y * b.y, a.x * b.x);
}

Encoding encode(const Point& a) {
    const Residue u1 = (a.z + a.y) * (a.z - a.y);
    const Residue u2 = a.x * a.y;
    const Residue invsqrt = root_of_ratio(one, u1 * square(u2)).value;
    const Residue den1 = invsqrt * u1;
    const Residue den2 = invsqrt * u2;
    const Residue z_inv = den1 * den2 * a.t;
    const ct::Mask rotate = is_negative(a.t * z_inv);
    const Residue x = select(rotate, a.y * root_of_minus_one, a.x);
    const Residue y = select(rotate, a.x * root_of_minus_one, a.y);
    const Residue den_inv = select(rotate, den1 * invsqrt_a_minus_d, den2);
    return bytes_of_residue(absolute(den_inv * (a.z - negate_if(is_negative(x * z_inv), y))));
}

std::optional<Point> decode(std::span<const std::uint8_t, 32> bytes) {
    const Residue s = residue_of(bytes);
    const Residue ss = square(s);
    const auto u1 = one - ss;
    const auto u2 = one + ss;
    const Residue u2_sqr = square(u2);
    const auto v = -(curve_d * square(u1) + u2_sqr);
    const auto [was_square, invsqrt] = root_of_ratio(one, v * u2_sqr);
    const Residue den_x = invsqrt * u2;
    const Residue x = absolute((s + s) * den_x);
    const Residue y = u1 * (invsqrt * den_x * v);
    const Residue t = x * y;
    const ct::Mask is_valid = ct::equal(bytes_of_residue(s), bytes) & ~is_negative(s) & was_square &
                              ~is_negative(t) & ~equal(y, zero);
    if (!ct::declassify(is_valid)) return std::nullopt; // every true element passes
    return Point{x, y, one, t};
}

Point from_uniform_bytes(std::span<const std::uint8_t, 64> bytes) {
    return add(map_to_point(residue_of(bytes.first<32>())),
               map_to_point(residue_of(bytes.last<32>())));
}

} // namespace pkx::curve25519
