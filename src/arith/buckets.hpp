// Long sums of multiples in any group, by Pippenger's bucket method with signed digits.
#pragma once

#include "arith/modulus.hpp"
#include "core/parallel.hpp"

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

/// Asks for memory that will soon be read.
inline void prefetch(ByteView memory) {
    for (std::size_t line = 0; line < memory.size(); line += 64) __builtin_prefetch(&memory[line]);
}

/// The sum of digits[i] times term first + i.
template <class Arithmetic>
typename Arithmetic::Sum window_sum_vartime(const Arithmetic& arithmetic, std::size_t first,
                                            std::span<const std::int16_t> digits,
                                            std::size_t width) {
    using Sum = typename Arithmetic::Sum;
    // The buckets outgrow a core's own cache. Bucket 0 stays empty.
    constexpr std::size_t ahead = 2;
    std::vector<Sum> buckets((std::size_t{1} << (width - 1)) + 1, arithmetic.identity());
    for (std::size_t i = 0; i < digits.size(); ++i) {
        const std::size_t next = std::min(i + ahead, digits.size() - 1);
        arithmetic.expect_term(buckets[std::abs(digits[next])], first + next);
        const int digit = digits[i];
        if (digit != 0) arithmetic.add_term(buckets[std::abs(digit)], first + i, digit < 0);
    }
    // Bucket b is in the running sum b times.
    Sum sum = arithmetic.identity();
    Sum running = arithmetic.identity();
    for (std::size_t b = buckets.size() - 1; b > 0; --b) {
        arithmetic.add(running, buckets[b]);
        arithmetic.add(sum, running);
    }
    return sum;
}

/// The sum of factor_at(i) times term i, for each i below count, on all cores. `arithmetic` holds
/// the terms, and offers identity(), add_term(sum, i, is_negative), add(sum, other),
/// shift(sum, bits), and expect_term(sum, i), which prefetches for add_term.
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
    // The windows alone keep four threads evenly busy. For more, the terms are cut into slices too.
    const std::size_t slices = divide_rounding_up(thread_count(), 4);
    // A term costs an addition in each of its windows, and a bucket two dearer ones.
    const auto cost = [&](std::size_t width) {
        return all_bits / slices / width +
               window_count(most_bits, width) * (std::size_t{3} << (width - 1));
    };
    std::size_t width = 2;
    while (width < 15 && cost(width + 1) < cost(width)) ++width;

    const std::size_t windows = window_count(most_bits, width);
    std::vector<Sum> sums(windows * slices);
    const Microseconds each(0.2 * static_cast<double>(count) / static_cast<double>(slices));
    parallel_for(sums.size(), each, [&](std::size_t task) {
        const std::size_t window = task / slices;
        const std::size_t first = count * (task % slices) / slices;
        std::vector<std::int16_t> digits(count * (task % slices + 1) / slices - first);
        for (std::size_t i = 0; i < digits.size(); ++i) {
            const Scalar& factor = factor_at(first + i);
            if (window >= window_count(factor.bits(), width)) continue;
            const auto [magnitude, is_negative] = digit_of(factor, window, width);
            digits[i] = static_cast<std::int16_t>(is_negative.select(0 - magnitude, magnitude));
        }
        sums[task] = window_sum_vartime(arithmetic, first, digits, width);
    });

    Sum result = arithmetic.identity();
    for (std::size_t task = sums.size(); task-- > 0;) {
        if (task % slices == slices - 1) arithmetic.shift(result, width);
        arithmetic.add(result, sums[task]);
    }
    return result;
}

} // namespace pkx
