#include "schemes/elgamal/signature.hpp"

#include "arith/tower/integers.hpp"

namespace pkx::elgamal {
namespace {

/// Zero for zero. Blinded, Euclid's algorithm is safe, and many times faster than a constant-time
/// one.
Scalar invert_blinded(const ScalarField& field, const Scalar& k, Rng& rng) {
    const Scalar blind = field.random(rng);
    const Scalar blinded = field.multiply(k, blind);
    ct::declassify(bytes_of(blinded.limbs())); // uniform, whatever k is, unless k is zero
    mpz_class inverse = tower::integer_of(blinded);
    const mpz_class l = tower::integer_of(bytes_of(field.modulus()));
    if (mpz_invert(inverse.get_mpz_t(), inverse.get_mpz_t(), l.get_mpz_t()) == 0) inverse = 0;
    return field.multiply(blind, tower::scalar_of(field, inverse));
}

} // namespace

Scalar response(const ScalarField& field, const Challenge& h, const Scalar& a, const Scalar& k,
                Rng& rng) {
    return field.multiply(invert_blinded(field, k, rng),
                          field.subtract(h.of_message, field.multiply(a, h.of_d)));
}

} // namespace pkx::elgamal
