// The secret side of hashed ElGamal: the paper's Algorithms 3.3, 3.5 and 3.7.
#pragma once

#include "arith/modexp.hpp"
#include "schemes/hashed_elgamal/parameters.hpp"
#include "schemes/scheme.hpp"

namespace pkx::hashed_elgamal {

/// The safe primes p and q, then a seed from which g and x are drawn.
[[nodiscard]] SecretBytes generate_secret_key(const Parameters& parameters, Rng& rng,
                                              Progress& progress);

class Receiver final : public RawDecapsulator {
public:
    /// Checks only what the arithmetic relies on: a key file has a checksum against damage, and
    /// factors that are not prime just give wrong secrets.
    Receiver(const Parameters& parameters, ByteView secret_key);

    /// n, g and u. It tests the primes, since others will encrypt to the result.
    [[nodiscard]] Buffer public_key() const;
    [[nodiscard]] std::vector<RawDecapsulation>
    decapsulate(std::span<const ByteView> ciphertexts) const override;

private:
    /// The key modulo one prime.
    struct Half {
        Modulus prime;
        Modulus order; ///< (prime - 1) / 2
        Natural g;
        Natural x;
    };

    Receiver(const Parameters& parameters, ByteView secret_key, Rng rng);
    [[nodiscard]] static Half load_half(const Parameters& parameters, ByteView prime, Rng& rng);
    void check_primes() const;
    /// The v_i; empty unless each is above 0 and below n.
    [[nodiscard]] std::vector<Natural> parse(ByteView ciphertext) const;
    /// The product of each v_i to the power of digit i of x.
    [[nodiscard]] ModularProduct plan(const Half& half, std::span<const Natural> v) const;
    /// The number modulo n with these two residues.
    [[nodiscard]] Natural combine(const Natural& modulo_p, const Natural& modulo_q) const;

    Parameters parameters_;
    Half p_, q_;
    Modulus n_;
    Natural q_inverse_;
};

} // namespace pkx::hashed_elgamal
