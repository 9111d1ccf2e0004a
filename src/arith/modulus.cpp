#include "arith/modulus.hpp"

#include <gmpxx.h>

#include <map>
#include <mutex>

namespace pkx {
namespace {

mp_size_t length(LimbView limbs) {
    return static_cast<mp_size_t>(limbs.size());
}

/// Each of Newton's steps doubles the number of correct bits, and an odd number starts with three.
Limb negated_inverse_of(Limb odd) {
    Limb inverse = odd;
    for (int step = 0; step < 5; ++step) inverse *= 2 - odd * inverse;
    return 0 - inverse;
}

Natural power_of_two(std::size_t exponent, std::size_t limbs) {
    Natural result(limbs);
    result[exponent / limb_bits] = Limb{1} << (exponent % limb_bits);
    return result;
}

} // namespace

Natural to_natural(ByteView bytes) {
    Natural result(limbs_for(8 * bytes.size()));
    copy_bytes(bytes, mutable_bytes_of(result));
    return result;
}

Natural halve(LimbView a) {
    Natural half(a.size());
    mpn_rshift(half.data(), a.data(), length(a), 1);
    return half;
}

Natural multiply_add(LimbView a, LimbView b, LimbView c) {
    Natural result(c.begin(), c.end());
    result.resize(2 * a.size());
    for (std::size_t i = 0; i < a.size(); ++i) {
        result[a.size() + i] = mpn_addmul_1(&result[i], a.data(), length(a), b[i]);
    }
    return result;
}

ct::Mask is_equal(LimbView a, LimbView b) {
    Limb difference = 0;
    for (std::size_t i = 0; i < std::max(a.size(), b.size()); ++i) {
        difference |= (i < a.size() ? a[i] : 0) ^ (i < b.size() ? b[i] : 0);
    }
    return ct::is_zero(difference);
}

struct Modulus::DigitCache {
    std::mutex mutex;
    std::map<std::pair<std::size_t, std::size_t>, InDigits> by_radix;
};

Modulus::Modulus(LimbView value, std::size_t bits)
    : value_(value.data(), value.data() + limbs_for(bits)), bits_(bits),
      negated_inverse_(negated_inverse_of(value[0])), r1_(power_of_two(bits - 1, size())),
      digit_cache_(std::make_shared<DigitCache>()) {
    // Doubling, since even GMP's silent division looks up the divisor's top bits in a table.
    for (std::size_t i = bits - 1; i < limb_bits * size(); ++i) r1_ = add(r1_, r1_);
    r2_ = montgomery_power_of_two(limb_bits * size());
}

void Modulus::encode(LimbView a, MutableByteView out) const {
    copy_bytes(bytes_of(a).first(encoded_size()), out);
}

std::optional<Natural> Modulus::decode(ByteView bytes) const {
    if (bytes.size() != encoded_size()) return std::nullopt;
    Natural a = to_natural(bytes);
    Natural difference(size());
    const Limb borrow = mpn_cnd_sub_n(1, difference.data(), a.data(), value_.data(), length(a));
    // Every well-formed secret passes, so the verdict says nothing about one.
    if (!ct::declassify(ct::Mask::from_bit(borrow))) return std::nullopt;
    return a;
}

Natural Modulus::reduce(LimbView a) const {
    // Horner's rule in base R. The first step takes the top two digits.
    const std::size_t digits = std::max<std::size_t>(2, divide_rounding_up(a.size(), size()));
    Natural rest(digits * size());
    std::copy(a.begin(), a.end(), rest.begin());
    Natural result(size());
    for (std::size_t digit = digits - 1; digit-- > 0;) {
        Limb* top = &rest[digit * size()];
        montgomery_reduce(result.data(), top);
        result = montgomery_product(result, r2_);
        std::copy(result.begin(), result.end(), top);
    }
    return result;
}

Natural Modulus::random(Rng& rng) const {
    SecretBytes wide(encoded_size() + 16);
    rng.fill(wide);
    return reduce(to_natural(wide));
}

Natural Modulus::add(LimbView a, LimbView b) const {
    Natural sum(size());
    subtract_once(sum, mpn_cnd_add_n(1, sum.data(), a.data(), b.data(), length(sum)));
    return sum;
}

Natural Modulus::subtract(LimbView a, LimbView b) const {
    Natural result(size());
    const Limb borrow = mpn_cnd_sub_n(1, result.data(), a.data(), b.data(), length(result));
    mpn_cnd_add_n(borrow, result.data(), result.data(), value_.data(), length(result));
    return result;
}

Natural Modulus::multiply(LimbView a, LimbView b) const {
    return montgomery_product(montgomery_product(a, r2_), b);
}

std::optional<Natural> Modulus::invert_blinded(LimbView a, Rng& rng) const {
    const Natural blind = random(rng);
    const Natural blinded = multiply(a, blind);
    ct::declassify(bytes_of(blinded)); // it is uniform for every `a` that has an inverse
    mpz_t number;
    mpz_t modulus;
    mpz_class inverse;
    if (mpz_invert(inverse.get_mpz_t(), mpz_roinit_n(number, blinded.data(), length(blinded)),
                   mpz_roinit_n(modulus, value_.data(), length(value_))) == 0) {
        return std::nullopt;
    }
    Natural limbs(size());
    std::copy_n(mpz_limbs_read(inverse.get_mpz_t()), mpz_size(inverse.get_mpz_t()), limbs.begin());
    return multiply(limbs, blind);
}

void Modulus::montgomery_reduce(Limb* out, Limb* wide) const {
    const mp_size_t n = length(value_);
    // Each row clears one limb, which then holds that row's carry.
    for (mp_size_t i = 0; i < n; ++i) {
        wide[i] = mpn_addmul_1(wide + i, value_.data(), n, wide[i] * negated_inverse_);
    }
    mpn_cnd_sub_n(mpn_add_n(out, wide + n, wide, n), out, out, value_.data(), n);
}

// The product, then whatever GMP asks for.
std::size_t Modulus::scratch_size() const {
    const mp_size_t n = length(value_);
    return 2 * n + std::max(mpn_sec_mul_itch(n, n), mpn_sec_sqr_itch(n));
}

void Modulus::montgomery_multiply(Limb* out, const Limb* a, const Limb* b, Limb* scratch) const {
    const mp_size_t n = length(value_);
    if (a == b) {
        mpn_sec_sqr(scratch, a, n, scratch + 2 * n);
    } else {
        mpn_sec_mul(scratch, a, n, b, n, scratch + 2 * n);
    }
    montgomery_reduce(out, scratch);
}

void Modulus::subtract_once(Natural& a, Limb carry) const {
    const Limb borrow = mpn_cnd_sub_n(1, a.data(), a.data(), value_.data(), length(a));
    mpn_cnd_add_n(borrow & ~carry, a.data(), a.data(), value_.data(), length(a));
}

Natural Modulus::montgomery_product(LimbView a, LimbView b) const {
    Natural result(size());
    Natural scratch(scratch_size());
    montgomery_multiply(result.data(), a.data(), b.data(), scratch.data());
    subtract_once(result);
    return result;
}

Natural Modulus::montgomery_power_of_two(std::size_t exponent) const {
    Natural result = r1_;
    for (std::size_t bit = std::bit_floor(exponent); bit != 0; bit /= 2) {
        result = montgomery_product(result, result);
        if ((exponent & bit) != 0) result = add(result, result);
    }
    return result;
}

const Modulus::InDigits& Modulus::in_digits(std::size_t digit_bits, std::size_t digits) const {
    const std::scoped_lock lock(digit_cache_->mutex);
    InDigits& kept = digit_cache_->by_radix[{digit_bits, digits}];
    if (kept.modulus.empty()) kept = make_digits(digit_bits, digits);
    return kept;
}

Modulus::InDigits Modulus::make_digits(std::size_t digit_bits, std::size_t digits) const {
    const auto split = [&](LimbView a) {
        Natural result(digits);
        for (std::size_t i = 0; i < digits; ++i) {
            result[i] = bit_field(a, i * digit_bits, digit_bits);
        }
        return result;
    };
    const Natural one = power_of_two(0, size());
    const Natural shift = montgomery_power_of_two(digits * digit_bits);
    const Natural r1 = montgomery_product(shift, one);
    const Natural r2 = montgomery_product(shift, r1);
    return {.modulus = split(value_),
            .digit_inverse = split(
                montgomery_product(power_of_two(limb_bits * size() - digit_bits, size()), one)),
            .r1 = split(r1),
            .r2 = split(r2),
            .r3 = split(montgomery_product(shift, r2))};
}

} // namespace pkx
