// Public integers of any size. Nothing here is constant-time.
#pragma once

#include "arith/scalar.hpp"

#include <gmpxx.h>

namespace pkx::tower {

[[nodiscard]] inline std::size_t bit_length(const mpz_class& value) {
    return value == 0 ? 0 : mpz_sizeinbase(value.get_mpz_t(), 2);
}

/// By the Baillie-PSW test.
[[nodiscard]] inline bool is_prime(const mpz_class& value) {
    return mpz_probab_prime_p(value.get_mpz_t(), 24) != 0;
}

[[nodiscard]] inline LimbView limbs_of(const mpz_class& value) {
    return {mpz_limbs_read(value.get_mpz_t()), mpz_size(value.get_mpz_t())};
}

[[nodiscard]] inline mpz_class integer_of(ByteView bytes) {
    mpz_class value;
    mpz_import(value.get_mpz_t(), bytes.size(), -1, 1, 0, 0, bytes.data());
    return value;
}

[[nodiscard]] inline mpz_class integer_of(const Scalar& scalar) {
    return integer_of(bytes_of(scalar.limbs()));
}

/// As many low bits of the two's complement as fit.
template <class T>
void write_integer(std::span<T> out, const mpz_class& value) {
    mpz_class low;
    mpz_fdiv_r_2exp(low.get_mpz_t(), value.get_mpz_t(), 8 * out.size_bytes());
    std::fill(out.begin(), out.end(), 0);
    if (low != 0) mpz_export(out.data(), nullptr, -1, sizeof(T), 0, 0, low.get_mpz_t());
}

/// The value must be below the field's modulus, and not negative.
[[nodiscard]] inline Scalar scalar_of(const ScalarField& field, const mpz_class& value) {
    Bytes bytes(field.encoded_size());
    write_integer(MutableByteView(bytes), value);
    return field.reduce(bytes);
}

} // namespace pkx::tower
