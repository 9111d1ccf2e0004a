#include "arith/tower/digits.hpp"

#include "arith/tower/integers.hpp"

namespace pkx::tower {
namespace {

/// sum += a b, modulo the size of the sum, which is that of b.
void multiply_add(std::span<Limb> sum, LimbView a, const Limb* b) {
    for (std::size_t i = 0; i < std::min(a.size(), sum.size()); ++i) {
        __uint128_t carry = 0;
        for (std::size_t j = 0; i + j < sum.size(); ++j) {
            carry += __uint128_t{a[i]} * b[j] + sum[i + j];
            sum[i + j] = static_cast<Limb>(carry);
            carry >>= limb_bits;
        }
    }
}

} // namespace

Digits Digits::of_vartime(std::span<const mpz_class> digits) {
    std::size_t bits = 0;
    for (const mpz_class& digit : digits) bits = std::max(bits, bit_length(digit));
    Digits result(digits.size(), bits + 1);
    for (std::size_t i = 0; i < digits.size(); ++i) write_integer(result.limbs(i), digits[i]);
    return result;
}

Splitter::Splitter(const Lattice& lattice, const mpz_class& l)
    : rank_(lattice.basis.size()), fraction_limbs_(mpz_size(l.get_mpz_t()) + 1) {
    // Rounding errs by at most 1/2 + 2^-64 in each coordinate.
    for (std::size_t i = 0; i < rank_; ++i) {
        mpz_class column = 0;
        for (const auto& row : lattice.basis) column += abs(row[i]);
        width_ = std::max(width_, bit_length(column / 2 + (column >> 64) + 2) + 1);
    }
    stride_ = Digits(0, width_).stride();
    const std::size_t ratio_limbs = fraction_limbs_ + stride_;
    ratios_.resize(rank_ * ratio_limbs);
    minus_basis_.resize(rank_ * rank_ * stride_);
    for (std::size_t j = 0; j < rank_; ++j) {
        write_integer(std::span(&ratios_[j * ratio_limbs], ratio_limbs),
                      (lattice.coordinates_of_l[j] << fraction_limbs_ * limb_bits) / l);
        for (std::size_t i = 0; i < rank_; ++i) {
            write_integer(std::span(&minus_basis_[(j * rank_ + i) * stride_], stride_),
                          -lattice.basis[j][i]);
        }
    }
}

Digits Splitter::split(const Scalar& scalar) const {
    const bool is_short = scalar.bits() < width_;
    Digits digits = is_short ? Digits(1, scalar.bits() + 1) : Digits(rank_, width_);
    const LimbView k = scalar.limbs();
    std::copy_n(k.begin(), std::min(k.size(), digits.stride()), digits.limbs(0).begin());
    if (is_short) return digits;

    // The digits are known to be short, so their low limbs are all that need computing.
    SecretVector<Limb> rounded(fraction_limbs_ + stride_);
    for (std::size_t j = 0; j < rank_; ++j) {
        std::fill(rounded.begin(), rounded.end(), 0);
        rounded[fraction_limbs_ - 1] = Limb{1} << (limb_bits - 1);
        multiply_add(rounded, k, &ratios_[j * rounded.size()]);
        for (std::size_t i = 0; i < rank_; ++i) {
            multiply_add(digits.limbs(i), LimbView(rounded).last(stride_),
                         &minus_basis_[(j * rank_ + i) * stride_]);
        }
    }
    return digits;
}

} // namespace pkx::tower
