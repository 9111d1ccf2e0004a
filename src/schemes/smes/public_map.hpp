// The public side: P as m quadratic polynomials in n variables.
#pragma once

#include "schemes/smes/trapdoor.hpp"

namespace pkx::smes {

/// The bytes of the public key.
[[nodiscard]] Buffer compose_public_map(const SecretMaps& maps);

/// Works on a public key's bytes where they lie; they must outlive it.
class PublicMap {
public:
    /// A coefficient of p or more, or nonzero padding, is a bad-input Error.
    PublicMap(Dimensions size, ByteView key);

    /// P of each row of `x`. Two rows share one pass over the key.
    [[nodiscard]] m31::Matrix evaluate(const m31::Matrix& x) const;

private:
    [[nodiscard]] m31::ConstBlock polynomials_from(std::size_t first) const {
        return {coefficients_ + first * size_.stride(), size_.stride()};
    }

    Dimensions size_;
    const m31::Element* coefficients_;
};

} // namespace pkx::smes
