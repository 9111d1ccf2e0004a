// Arithmetic modulo an odd number. It is constant-time in the operands and in the modulus too,
// which may be a secret prime; only lengths are public.
#pragma once

#include "arith/scalar.hpp"

#include <memory>

namespace pkx {

/// Limbs, least significant first. Its length never depends on its value.
using Natural = SecretVector<Limb>;

constexpr std::size_t limbs_for(std::size_t bits) {
    return divide_rounding_up(bits, limb_bits);
}

/// From little-endian bytes.
[[nodiscard]] Natural to_natural(ByteView bytes);

/// `count` bits of `a`, fewer than 64, from bit `first` up. Bits past its end are zero.
[[nodiscard]] inline Limb bit_field(LimbView a, std::size_t first, std::size_t count) {
    const std::size_t limb = first / limb_bits;
    const std::size_t shift = first % limb_bits;
    Limb field = limb < a.size() ? a[limb] >> shift : 0;
    if (shift + count > limb_bits && limb + 1 < a.size()) {
        field |= a[limb + 1] << (limb_bits - shift);
    }
    return field & ((Limb{1} << count) - 1);
}

/// a / 2, rounded down.
[[nodiscard]] Natural halve(LimbView a);
/// a b + c, in as many limbs as a and b have together. All three have one length.
[[nodiscard]] Natural multiply_add(LimbView a, LimbView b, LimbView c);
/// The lengths may differ.
[[nodiscard]] ct::Mask is_equal(LimbView a, LimbView b);

/// Operands and results have size() limbs and are reduced, unless said otherwise.
class Modulus {
public:
    /// What the vector kernels need of a modulus, with a digit in each limb.
    struct InDigits {
        Natural modulus;
        Natural digit_inverse; ///< 2^-digit_bits
        Natural r1, r2, r3;    ///< R, R^2 and R^3, where R is 2^(digit_bits digits)
    };

    /// `value` is odd, above 1, and exactly `bits` bits long.
    Modulus(LimbView value, std::size_t bits);

    [[nodiscard]] LimbView value() const { return value_; }
    [[nodiscard]] std::size_t bits() const { return bits_; }
    [[nodiscard]] std::size_t size() const { return value_.size(); }
    [[nodiscard]] std::size_t encoded_size() const { return divide_rounding_up(bits_, 8); }

    /// Little-endian, in encoded_size() bytes.
    void encode(LimbView a, MutableByteView out) const;
    /// Empty unless canonical. Only that verdict leaks.
    [[nodiscard]] std::optional<Natural> decode(ByteView bytes) const;

    /// `a` has any length.
    [[nodiscard]] Natural reduce(LimbView a) const;
    /// Uniform but for a bias below 2^-128: one draw of encoded_size() + 16 bytes, reduced.
    [[nodiscard]] Natural random(Rng& rng) const;
    [[nodiscard]] Natural add(LimbView a, LimbView b) const;
    [[nodiscard]] Natural subtract(LimbView a, LimbView b) const;
    [[nodiscard]] Natural negate(LimbView a) const { return subtract(Natural(size()), a); }
    /// The operands need not be reduced.
    [[nodiscard]] Natural multiply(LimbView a, LimbView b) const;
    /// Only for a public modulus: what takes variable time is `a` times a random number. Empty
    /// unless both are coprime to the modulus, and then their common factor with it may leak.
    [[nodiscard]] std::optional<Natural> invert_blinded(LimbView a, Rng& rng) const;

    // For the exponentiation kernels. Here R is 2^(64 size()), and values are only kept below R.

    /// out = wide / R. It overwrites the 2 size() limbs of `wide`.
    void montgomery_reduce(Limb* out, Limb* wide) const;
    /// out = a b / R, with scratch_size() limbs of `scratch`. `out` may be either operand.
    void montgomery_multiply(Limb* out, const Limb* a, const Limb* b, Limb* scratch) const;
    [[nodiscard]] std::size_t scratch_size() const;
    [[nodiscard]] const Natural& r1() const { return r1_; }
    [[nodiscard]] const Natural& r2() const { return r2_; }
    /// -1 / value modulo 2^64.
    [[nodiscard]] Limb negated_inverse() const { return negated_inverse_; }
    /// Made when first asked for, by any thread. The digits must be enough for the modulus.
    [[nodiscard]] const InDigits& in_digits(std::size_t digit_bits, std::size_t digits) const;

private:
    /// Reduces a + carry R, which is below twice the modulus.
    void subtract_once(Natural& a, Limb carry = 0) const;
    /// a b / R, reduced provided that one operand is.
    [[nodiscard]] Natural montgomery_product(LimbView a, LimbView b) const;
    /// 2^exponent R.
    [[nodiscard]] Natural montgomery_power_of_two(std::size_t exponent) const;
    [[nodiscard]] InDigits make_digits(std::size_t digit_bits, std::size_t digits) const;

    struct DigitCache;

    Natural value_;
    std::size_t bits_;
    Limb negated_inverse_;
    Natural r1_, r2_;
    std::shared_ptr<DigitCache> digit_cache_;
};

} // namespace pkx
