// Testing for primes, and finding safe ones.
#pragma once

#include "arith/modulus.hpp"
#include "core/progress.hpp"

namespace pkx {

/// Euler's test: whether base^((m - 1) / 2) is 1 or -1, as it is for every prime m that does not
/// divide the base. Where m is 3 modulo 4, this is exactly a round of Miller and Rabin's test.
struct EulerTest {
    const Modulus* candidate;
    LimbView base;
};

/// Constant-time, and one batch.
[[nodiscard]] std::vector<ct::Mask> run_tests(std::span<const EulerTest> tests);

/// A random prime p of `bits` bits, at least 64, whose (p - 1) / 2 is prime too. Its top two bits
/// are set, so that a product of two has twice the length, and it is 7 modulo 8. It depends only on
/// `rng`. The exponentiations are constant-time, but the sieve's memory accesses are not.
[[nodiscard]] Natural find_safe_prime_vartime(std::size_t bits, Rng& rng, Progress& progress);

/// The mean number of units by which one search advances its Progress.
[[nodiscard]] std::uint64_t safe_prime_effort(std::size_t bits);

} // namespace pkx
