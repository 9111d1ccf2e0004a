#include "arith/curve25519/field.hpp"

namespace pkx::curve25519 {
namespace {

using FieldWords = std::array<std::uint64_t, 4>;

/// a^(2^times) b
Residue shift_and_multiply(Residue a, std::size_t times, const Residue& b) {
    for (std::size_t i = 0; i < times; ++i) a = square(a);
    return a * b;
}

/// a^((p - 5)/8), which is a^(2^252 - 3). Each x_n is a^(2^n - 1).
Residue power_for_root(const Residue& a) {
    const Residue x2 = shift_and_multiply(a, 1, a);
    const Residue x5 = shift_and_multiply(shift_and_multiply(x2, 2, x2), 1, a);
    const Residue x10 = shift_and_multiply(x5, 5, x5);
    const Residue x20 = shift_and_multiply(x10, 10, x10);
    const Residue x50 = shift_and_multiply(shift_and_multiply(x20, 20, x20), 10, x10);
    const Residue x100 = shift_and_multiply(x50, 50, x50);
    const Residue x250 = shift_and_multiply(shift_and_multiply(x100, 100, x100), 50, x50);
    return shift_and_multiply(x250, 2, a);
}

FieldWords least_value(Residue a) {
    // The value is below 2p, and at least p just if adding 19 reaches 2^255.
    std::uint64_t overflow = 19;
    for (const std::uint64_t limb : a.v) overflow = (limb + overflow) >> 51;
    overflow *= 19;
    for (std::uint64_t& limb : a.v) {
        limb += overflow;
        overflow = limb >> 51;
        limb &= limb_mask;
    }
    return {a.v[0] | a.v[1] << 51, a.v[1] >> 13 | a.v[2] << 38, a.v[2] >> 26 | a.v[3] << 25,
            a.v[3] >> 39 | a.v[4] << 12};
}

} // namespace

Encoding bytes_of_residue(const Residue& a) {
    return std::bit_cast<Encoding>(least_value(a));
}

Residue residue_of(std::span<const std::uint8_t, 32> bytes) {
    FieldWords w;
    copy_bytes(bytes, mutable_bytes_of(w));
    return {{w[0] & limb_mask, (w[0] >> 51 | w[1] << 13) & limb_mask,
             (w[1] >> 38 | w[2] << 26) & limb_mask, (w[2] >> 25 | w[3] << 39) & limb_mask,
             w[3] >> 12 & limb_mask}};
}

ct::Mask equal(const Residue& a, const Residue& b) {
    const FieldWords w = least_value(carry(a - b));
    return ct::is_zero(w[0] | w[1] | w[2] | w[3]);
}

ct::Mask is_negative(const Residue& a) {
    return ct::Mask::from_bit(least_value(a)[0] & 1);
}

Residue negate_if(ct::Mask condition, const Residue& a) {
    return select(condition, carry(-a), a);
}

Residue absolute(const Residue& a) {
    return negate_if(is_negative(a), a);
}

Residue invert(const Residue& a) {
    return shift_and_multiply(power_for_root(a), 3, shift_and_multiply(a, 1, a)); // a^(p - 2)
}

SquareRoot root_of_ratio(const Residue& u, const Residue& v) {
    const Residue v3 = shift_and_multiply(v, 1, v);
    const Residue root = u * v3 * power_for_root(u * shift_and_multiply(v3, 1, v));
    const Residue check = shift_and_multiply(root, 1, v);
    const Residue minus_u = carry(-u);
    const ct::Mask is_flipped = equal(check, minus_u);
    const ct::Mask needs_turning = is_flipped | equal(check, minus_u * root_of_minus_one);
    return {equal(check, u) | is_flipped,
            absolute(select(needs_turning, root * root_of_minus_one, root))};
}

} // namespace pkx::curve25519
