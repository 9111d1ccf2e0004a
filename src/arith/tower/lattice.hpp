// The integer vectors v for which sum v_i q^i is a multiple of l. All of this is public.
#pragma once

#include <gmpxx.h>

#include <vector>

namespace pkx::tower {

struct Lattice {
    std::vector<std::vector<mpz_class>> basis; ///< short rows
    std::vector<mpz_class> coordinates_of_l;   ///< of the vector (l, 0, ..., 0) in that basis
};

[[nodiscard]] Lattice reduced_lattice(const mpz_class& q, const mpz_class& l, std::size_t rank);

/// The sum of v_i q^i.
[[nodiscard]] mpz_class evaluate(const std::vector<mpz_class>& v, const mpz_class& q);

/// The plain digits of a non-negative integer in base q, lowest first.
[[nodiscard]] std::vector<mpz_class> digits_of(mpz_class value, const mpz_class& q);

} // namespace pkx::tower
