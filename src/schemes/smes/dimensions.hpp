// The sizes that follow from the parameter s.
#pragma once

#include "arith/m31/matrix.hpp"

namespace pkx::smes {

/// Of the monomials x_i x_j with j <= i, ordered by i and then by j.
constexpr std::size_t monomial_index(std::size_t i, std::size_t j) {
    return i * (i + 1) / 2 + j;
}

struct Dimensions {
    std::size_t s; ///< the side of the matrices A, B and C

    /// Variables.
    [[nodiscard]] constexpr std::size_t n() const { return s * s; }
    /// Polynomials.
    [[nodiscard]] constexpr std::size_t m() const { return 2 * n(); }
    [[nodiscard]] constexpr std::size_t monomials() const { return monomial_index(n(), 0); }
    /// Words that one polynomial takes in a public key, where each starts a cache line.
    [[nodiscard]] constexpr std::size_t stride() const { return m31::padded(monomials()); }
    [[nodiscard]] constexpr std::size_t public_key_bytes() const {
        return m() * stride() * sizeof(m31::Element);
    }
};

} // namespace pkx::smes
