// The public side of hashed ElGamal: the paper's Algorithms 3.4 and 3.6.
#pragma once

#include "arith/modulus.hpp"
#include "schemes/hashed_elgamal/parameters.hpp"
#include "schemes/scheme.hpp"

namespace pkx::hashed_elgamal {

/// The ciphertext is v_i = g^(y h^i) for each digit i, and the secret is w^2, where w = u^y.
class Sender final : public RawEncapsulator {
public:
    /// `public_key` is n, g and u.
    Sender(const Parameters& parameters, ByteView public_key);

    [[nodiscard]] std::vector<RawEncapsulation> encapsulate(std::size_t count,
                                                            Rng& rng) const override;

private:
    Parameters parameters_;
    Modulus n_;
    Natural g_, u_;
};

} // namespace pkx::hashed_elgamal
