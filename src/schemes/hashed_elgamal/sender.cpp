#include "schemes/hashed_elgamal/sender.hpp"

#include "arith/modexp.hpp"
#include "arith/tower/integers.hpp"
#include "core/error.hpp"
#include "core/parallel.hpp"

namespace pkx::hashed_elgamal {
namespace {

/// Trial division goes this far. It catches damage, and cannot vouch for a key.
constexpr unsigned long small_factor_bound = 1000;

/// Checks what can be checked without the factors.
Modulus checked_modulus(const Parameters& parameters, ByteView public_key) {
    const std::size_t size = parameters.element_size();
    const mpz_class n = tower::integer_of(public_key.first(size));
    // Safe primes are 3 modulo 4.
    if (mpz_sizeinbase(n.get_mpz_t(), 2) != parameters.bits || n % 4 != 1 ||
        gcd(n, mpz_class::primorial(small_factor_bound)) != 1 ||
        mpz_perfect_square_p(n.get_mpz_t()) != 0) {
        throw damaged("the public key's modulus is not a product of two large safe primes");
    }
    for (const std::size_t index : {1, 2}) {
        const mpz_class a = tower::integer_of(public_key.subspan(index * size, size));
        // The group is the numbers of Jacobi symbol 1. Its generators are not 1 or -1 modulo either
        // prime, and so have large order modulo both.
        if (a >= n || mpz_jacobi(a.get_mpz_t(), n.get_mpz_t()) != 1 || gcd(a * a - 1, n) != 1) {
            throw damaged("the public key holds an element that does not generate its group");
        }
    }
    return {to_natural(public_key.first(size)), parameters.bits};
}

} // namespace

Sender::Sender(const Parameters& parameters, ByteView public_key)
    : parameters_(parameters), n_(checked_modulus(parameters, public_key)),
      g_(to_natural(public_key.subspan(n_.encoded_size(), n_.encoded_size()))),
      u_(to_natural(public_key.last(n_.encoded_size()))) {}

std::vector<RawEncapsulation> Sender::encapsulate(std::size_t count, Rng& rng) const {
    std::vector<Natural> coins(count);
    std::vector<ModularProduct> batch;
    for (Natural& y : coins) {
        y = n_.random(rng);
        batch.push_back({&n_, {{g_, {y, n_.bits()}}}});
        batch.push_back({&n_, {{u_, {y, n_.bits()}}}});
    }
    const std::vector<Natural> powers = modular_products(batch);

    const std::size_t size = n_.encoded_size();
    std::vector<RawEncapsulation> results(
        count, {Bytes(parameters_.ciphertext_size()), SecretBytes(size)});
    parallel_for(count, Microseconds(parameters_.digits > 1 ? 200 : 5), [&](std::size_t i) {
        MutableByteView out = results[i].ciphertext;
        for (const Natural& v :
             repeated_squares(n_, powers[2 * i], parameters_.digit_bits(), parameters_.digits)) {
            n_.encode(v, out);
            out = out.subspan(size);
        }
        const Natural& w = powers[2 * i + 1];
        n_.encode(n_.multiply(w, w), results[i].secret);
    });
    return results;
}

} // namespace pkx::hashed_elgamal
