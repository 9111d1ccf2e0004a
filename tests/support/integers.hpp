// Plain GMP integers, for checking the engine against the obvious formula.
#pragma once

#include "arith/modulus.hpp"

#include <gmpxx.h>

namespace pkx::test {

inline mpz_class integer(ByteView little_endian) {
    mpz_class value;
    mpz_import(value.get_mpz_t(), little_endian.size(), -1, 1, 0, 0, little_endian.data());
    return value;
}

inline mpz_class integer(LimbView limbs) {
    return integer(bytes_of(limbs));
}

inline std::size_t bit_length(const mpz_class& value) {
    return mpz_sizeinbase(value.get_mpz_t(), 2);
}

/// `value` must fit.
inline Bytes encoding(const mpz_class& value, std::size_t size) {
    Bytes bytes(std::max(size, divide_rounding_up(bit_length(value), 8)));
    mpz_export(bytes.data(), nullptr, -1, 1, 0, 0, value.get_mpz_t());
    return bytes;
}

inline Natural natural(const mpz_class& value, std::size_t bits) {
    return to_natural(encoding(value, divide_rounding_up(bits, 8)));
}

inline mpz_class two_to(std::size_t exponent) {
    return mpz_class(1) << exponent;
}

inline mpz_class random_integer(Rng& rng, std::size_t bits) {
    Bytes bytes(bits / 8 + 1);
    rng.fill(bytes);
    return integer(bytes) % two_to(bits);
}

/// A negative exponent inverts.
inline mpz_class power_mod(const mpz_class& base, const mpz_class& exponent, const mpz_class& m) {
    mpz_class result;
    mpz_powm(result.get_mpz_t(), base.get_mpz_t(), exponent.get_mpz_t(), m.get_mpz_t());
    return result;
}

inline bool is_safe_prime(const mpz_class& p) {
    const mpz_class half = p / 2;
    return mpz_probab_prime_p(p.get_mpz_t(), 1) != 0 &&
           mpz_probab_prime_p(half.get_mpz_t(), 1) != 0;
}

} // namespace pkx::test
