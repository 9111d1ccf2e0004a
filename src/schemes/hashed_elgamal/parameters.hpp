// The sizes of one hashed ElGamal scheme.
#pragma once

#include "core/bytes.hpp"

#include <algorithm>

namespace pkx::hashed_elgamal {

struct Parameters {
    std::size_t bits;   ///< of n; even
    std::size_t digits; ///< the paper's t

    /// The paper's r.
    [[nodiscard]] constexpr std::size_t prime_bits() const { return bits / 2; }
    /// The digits are in base h = 2^digit_bits.
    [[nodiscard]] constexpr std::size_t digit_bits() const {
        return divide_rounding_up(prime_bits(), digits);
    }
    /// The top digit is the shortest.
    [[nodiscard]] constexpr std::size_t top_digit_bits() const {
        return prime_bits() - std::min(prime_bits(), (digits - 1) * digit_bits());
    }
    [[nodiscard]] constexpr std::size_t prime_size() const {
        return divide_rounding_up(prime_bits(), 8);
    }
    [[nodiscard]] constexpr std::size_t element_size() const { return divide_rounding_up(bits, 8); }
    [[nodiscard]] constexpr std::size_t public_key_size() const { return 3 * element_size(); }
    [[nodiscard]] constexpr std::size_t ciphertext_size() const { return digits * element_size(); }
};

} // namespace pkx::hashed_elgamal
