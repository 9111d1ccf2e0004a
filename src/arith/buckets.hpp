// Long sums of multiples in any group, by Pippenger's bucket method with signed digits.
#pragma once

#include "arith/modulus.hpp"

namespace pkx {

/// From -2^(width - 1) to 2^(width - 1).
struct SignedDigit {
    std::uint64_t magnitude;
    ct::Mask is_negative;
};

constexpr std::size_t window_count(std::size_t bits, std::size_t width) {
    return bits / width + 1;
}

/// Booth's recoding, in constant time: a window lends its top bit to the next, and so needs no
/// carry from the last.
inline SignedDigit digit_of(const Scalar& scalar, std::size_t window, std::size_t width) {
    const Limb bits = window == 0 ? bit_field(scalar.limbs(), 0, width) << 1
                                  : bit_field(scalar.limbs(), window * width - 1, width + 1);
    const ct::Mask is_negative = ct::Mask::from_bit(bits >> width);
    const Limb value = (bits + 1) >> 1;
    return {is_negative.select((Limb{1} << width) - value, value), is_negative};
}

/// The sum of factor_at(i) times term i, for each i below count. `arithmetic` holds the terms, and
/// offers identity(), add_term(sum, i, is_negative), add(sum, other) and shift(sum, bits).
template <class Arithmetic, class FactorAt>
typename Arithmetic::Sum bucket_sum_vartime(const Arithmetic& arithmetic, std::size_t count,
                                            const FactorAt& factor_at) {
    using Sum = typename Arithmetic::Sum;
    std::size_t most_bits = 0;
    std::size_t all_bits = 0;
    for (std::size_t i = 0; i < count; ++i) {
        most_bits = std::max(most_bits, factor_at(i).bits());
        all_bits += factor_at(i).bits();
    }
    // A term costs an addition in each of its windows, and a bucket two dearer ones.
    const auto cost = [&](std::size_t width) {
        return all_bits / width + window_count(most_bits, width) * (std::size_t{3} << (width - 1));
    };
    std::size_t width = 2;
    while (width < 15 && cost(width + 1) < cost(width)) ++width;

    const std::size_t windows = window_count(most_bits, width);
    std::vector<std::int16_t> digits(windows * count);
    for (std::size_t i = 0; i < count; ++i) {
        const Scalar& factor = factor_at(i);
        for (std::size_t window = 0; window < window_count(factor.bits(), width); ++window) {
            const auto [magnitude, is_negative] = digit_of(factor, window, width);
            digits[window * count + i] =
                static_cast<std::int16_t>(is_negative.select(0 - magnitude, magnitude));
        }
    }

    Sum result = arithmetic.identity();
    std::vector<Sum> buckets;
    for (std::size_t window = windows; window-- > 0;) {
        buckets.assign(std::size_t{1} << (width - 1), arithmetic.identity());
        for (std::size_t i = 0; i < count; ++i) {
            const int digit = digits[window * count + i];
            if (digit != 0) arithmetic.add_term(buckets[std::abs(digit) - 1], i, digit < 0);
        }
        arithmetic.shift(result, width);
        // Bucket b is in the running sum b + 1 times.
        Sum running = arithmetic.identity();
        for (std::size_t b = buckets.size(); b-- > 0;) {
            arithmetic.add(running, buckets[b]);
            arithmetic.add(result, running);
        }
    }
    return result;
}

} // namespace pkx
