#include "arith/scalar.hpp"

#include <gmp.h>

namespace pkx {
namespace {

static_assert(std::is_same_v<Limb, mp_limb_t> && GMP_NAIL_BITS == 0);

mp_size_t length(LimbView limbs) {
    return static_cast<mp_size_t>(limbs.size());
}

} // namespace

ScalarField::ScalarField(LimbView modulus)
    : modulus_(modulus.begin(), modulus.end()),
      bits_(modulus.size() * limb_bits - std::countl_zero(modulus.back())) {}

Scalar ScalarField::remainder(SecretVector<Limb> wide) const {
    const mp_size_t n = length(modulus_);
    SecretVector<Limb> scratch(mpn_sec_div_r_itch(length(wide), n));
    mpn_sec_div_r(wide.data(), length(wide), modulus_.data(), n, scratch.data());
    Scalar result = zero();
    std::copy_n(wide.begin(), n, result.limbs_.begin());
    return result;
}

Scalar ScalarField::reduce(ByteView integer) const {
    SecretVector<Limb> wide(
        std::max(modulus_.size(), divide_rounding_up(integer.size(), sizeof(Limb))));
    copy_bytes(integer, mutable_bytes_of(wide));
    Scalar result = remainder(std::move(wide));
    result.bits_ = std::min(bits_, 8 * integer.size());
    return result;
}

Scalar ScalarField::from_u64(std::uint64_t value) const {
    return reduce(bytes_of(std::array{value}));
}

Scalar ScalarField::random(Rng& rng) const {
    SecretBytes wide(encoded_size() + 16);
    rng.fill(wide);
    return reduce(wide);
}

Scalar ScalarField::truncate(const Scalar& a, std::size_t bits) const {
    Scalar result(modulus_.size(), std::min(bits, bits_));
    const std::size_t whole = result.bits_ / limb_bits;
    std::copy_n(a.limbs_.begin(), whole, result.limbs_.begin());
    if (const std::size_t rest = result.bits_ % limb_bits; rest != 0) {
        result.limbs_[whole] = a.limbs_[whole] & ((Limb{1} << rest) - 1);
    }
    return result;
}

void ScalarField::encode(const Scalar& a, MutableByteView out) const {
    copy_bytes(bytes_of(a.limbs_).first(encoded_size()), out);
}

std::optional<Scalar> ScalarField::decode(ByteView bytes) const {
    if (bytes.size() != encoded_size()) return std::nullopt;
    Scalar result = zero();
    copy_bytes(bytes, mutable_bytes_of(result.limbs_));
    Scalar difference = zero();
    const Limb borrow = mpn_cnd_sub_n(1, difference.limbs_.data(), result.limbs_.data(),
                                      modulus_.data(), length(modulus_));
    // Every well-formed secret passes, so the verdict says nothing about one.
    if (!ct::declassify(ct::Mask::from_bit(borrow))) return std::nullopt;
    return result;
}

Scalar ScalarField::add(const Scalar& a, const Scalar& b) const {
    return subtract(a, negate(b));
}

Scalar ScalarField::subtract(const Scalar& a, const Scalar& b) const {
    Scalar result = zero();
    Limb* out = result.limbs_.data();
    const Limb borrow = mpn_cnd_sub_n(1, out, a.limbs_.data(), b.limbs_.data(), length(modulus_));
    mpn_cnd_add_n(borrow, out, out, modulus_.data(), length(modulus_));
    return result;
}

Scalar ScalarField::multiply(const Scalar& a, const Scalar& b) const {
    const mp_size_t n = length(modulus_);
    SecretVector<Limb> product(2 * modulus_.size());
    SecretVector<Limb> scratch(mpn_sec_mul_itch(n, n));
    mpn_sec_mul(product.data(), a.limbs_.data(), n, b.limbs_.data(), n, scratch.data());
    return remainder(std::move(product));
}

Scalar ScalarField::invert(const Scalar& a) const {
    const mp_size_t n = length(modulus_);
    Scalar result = zero();
    SecretVector<Limb> consumed = a.limbs_;
    SecretVector<Limb> scratch(mpn_sec_invert_itch(n));
    const int exists = mpn_sec_invert(result.limbs_.data(), consumed.data(), modulus_.data(), n,
                                      2 * bits_, scratch.data());
    return select(ct::Mask::from_bit(static_cast<Limb>(exists)), result, zero());
}

Scalar ScalarField::select(ct::Mask condition, const Scalar& if_set, const Scalar& if_clear) const {
    Scalar result(modulus_.size(), std::max(if_set.bits_, if_clear.bits_));
    for (std::size_t i = 0; i < modulus_.size(); ++i) {
        result.limbs_[i] = condition.select(if_set.limbs_[i], if_clear.limbs_[i]);
    }
    return result;
}

ct::Mask ScalarField::is_zero(const Scalar& a) const {
    return ct::equal(bytes_of(a.limbs_), bytes_of(zero().limbs_));
}

} // namespace pkx
