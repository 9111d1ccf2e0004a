// Shamir, "How to Share a Secret" (1979). Holders are numbered from 1; their numbers are public.
#pragma once

#include "arith/scalar.hpp"

namespace pkx {

/// A holder's share: the value at its number of a polynomial, whose first coefficient is the
/// secret.
[[nodiscard]] Scalar share_for(const ScalarField& field, std::span<const Scalar> coefficients,
                               std::uint32_t holder);

/// Lagrange's weights, by which the shares of these distinct holders add up to the secret.
[[nodiscard]] std::vector<Scalar> share_weights(const ScalarField& field,
                                                std::span<const std::uint32_t> holders);

} // namespace pkx
