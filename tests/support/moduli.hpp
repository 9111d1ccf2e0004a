// Moduli on which the exponentiation kernels are likeliest to go wrong.
#pragma once

#include "support/integers.hpp"

namespace pkx::test {

/// Either side of where the count of limbs, of tiles or of registers changes, or the width of a
/// digit; and the largest.
inline const std::vector<std::size_t> lengths{3,    64,   65,   512,  513,  866,  867,
                                              1024, 1032, 1033, 1536, 2048, 2592, 3072,
                                              3496, 3497, 3632, 4152, 4153, 15360};

inline std::vector<mpz_class> extreme_moduli(std::size_t bits, Rng& rng) {
    return {two_to(bits) - 1, two_to(bits - 1) + 1,
            random_integer(rng, bits) | two_to(bits - 1) | 1};
}

} // namespace pkx::test
