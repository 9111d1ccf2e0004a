// Exponents written as sum d_i q^i with short signed d_i. Raising to q is all but free, so the
// digits share one short run of squarings (the paper's section 5.4).
#pragma once

#include "arith/scalar.hpp"
#include "arith/tower/lattice.hpp"

namespace pkx::tower {

/// The count and the width are public; the digits may be secret.
class Digits {
public:
    Digits() = default;
    /// Zeros. Each digit is a two's-complement integer of `width` bits.
    Digits(std::size_t count, std::size_t width)
        : count_(count), width_(width), limbs_(count * stride()) {}
    [[nodiscard]] static Digits of_vartime(std::span<const mpz_class> digits);

    [[nodiscard]] std::size_t count() const { return count_; }
    [[nodiscard]] std::size_t width() const { return width_; }
    /// Sign-extended far enough for a window that starts within the width.
    [[nodiscard]] std::span<Limb> limbs(std::size_t digit) {
        return std::span(limbs_).subspan(digit * stride(), stride());
    }
    /// `size` bits of a digit, at most 8, from `position` up.
    [[nodiscard]] Limb window(std::size_t digit, std::size_t position, std::size_t size) const {
        const std::uint8_t* bytes = bytes_of(limbs_).data() + digit * stride() * 8 + position / 8;
        return (bytes[0] | Limb{bytes[1]} << 8) >> position % 8 & ((Limb{1} << size) - 1);
    }

    [[nodiscard]] std::size_t stride() const { return divide_rounding_up(width_ + 16, limb_bits); }

private:
    std::size_t count_ = 0;
    std::size_t width_ = 0;
    SecretVector<Limb> limbs_;
};

/// Splits scalars in constant time, by Babai's rounding in the lattice of digits that sum to zero.
class Splitter {
public:
    Splitter(const Lattice& lattice, const mpz_class& l);

    [[nodiscard]] std::size_t width() const { return width_; }
    /// A scalar whose public bound is no wider than a digit stays one digit.
    [[nodiscard]] Digits split(const Scalar& scalar) const;

private:
    std::size_t rank_;
    std::size_t width_ = 0;
    std::size_t stride_;
    std::size_t fraction_limbs_;
    std::vector<Limb> ratios_;      ///< the basis coordinates of (1, 0, ...), in fixed point
    std::vector<Limb> minus_basis_; ///< row by row
};

} // namespace pkx::tower
