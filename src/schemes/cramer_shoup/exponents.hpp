// A Cramer-Shoup secret key, and the part of the scheme that needs no group.
#pragma once

#include "arith/scalar.hpp"
#include "schemes/cramer_shoup/variant.hpp"

namespace pkx::cramer_shoup {

struct Exponents {
    std::vector<Scalar> w;       ///< g_i = g^w_i; the first is 1
    std::vector<Scalar> x, y, z; ///< one for each keyed base
};

[[nodiscard]] Exponents draw_exponents(const Variant& variant, const ScalarField& field, Rng& rng);

/// The logarithms of the public key's elements: the g_i after the first, then each (c_j, d_j, h_j).
[[nodiscard]] std::vector<Scalar> public_logarithms(const Variant& variant,
                                                    const ScalarField& field, const Exponents& key);

/// The exponents of the u_i: each coin r_j, then their sum if a base is left over.
[[nodiscard]] std::vector<Scalar> draw_coins(const Variant& variant, const ScalarField& field,
                                             Rng& rng);

/// The paper's alpha, from the encodings of the u_i and e.
[[nodiscard]] Scalar challenge(const ScalarField& field, ByteView elements);

} // namespace pkx::cramer_shoup
