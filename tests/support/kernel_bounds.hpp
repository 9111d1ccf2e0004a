// The vector kernels on operands that fill their columns. Conversion to Montgomery form would
// scramble such values, so they go to the kernels directly.
#pragma once

#include "arith/modexp/kernel.hpp"
#include "core/cpu.hpp"
#include "support/moduli.hpp"
#include "support/test.hpp"

namespace pkx::test {

/// Every pair of `values`, in each layout and lane.
inline void check_vector_products(const mpz_class& m, const std::vector<mpz_class>& values) {
    const std::size_t bits = bit_length(m);
    const Modulus modulus(natural(m, bits), bits);
    const modexp::Radix radix = modexp::vector_unit(modulus)->rules.radix_for(bits);
    const mpz_class r = two_to(radix.digit_bits * radix.digits);
    for (const modexp::Layout layout : {modexp::Layout::wide, modexp::Layout::lanes}) {
        INFO(bits << " bits, layout " << static_cast<int>(layout));
        const auto kernel = make_kernel(layout, modulus);
        const std::size_t lanes = kernel->lanes();
        // AVX2 has no spare bits for the looser bound.
        const mpz_class excess = layout == modexp::Layout::wide && use_ifma() ? 2 * m : m;
        const auto bundle_of = [&](const mpz_class& value) {
            const Natural limbs = natural(value, 0);
            modexp::Words bundle(kernel->width());
            for (std::size_t i = 0; i < radix.digits; ++i) {
                std::fill_n(&bundle[i * lanes], lanes,
                            bit_field(limbs, i * radix.digit_bits, radix.digit_bits));
            }
            return bundle;
        };
        for (std::size_t i = 0; i < values.size(); ++i) {
            for (std::size_t j = i; j < values.size(); ++j) {
                modexp::Words a = bundle_of(values[i]);
                const modexp::Words b = bundle_of(values[j]);
                kernel->multiply(a.data(), a.data(), i == j ? a.data() : b.data());
                mpz_class result;
                for (std::size_t digit = radix.digits; digit-- > 0;) {
                    result = (result << radix.digit_bits) + a[digit * lanes];
                }
                CHECK(a == bundle_of(result));
                CHECK(result <= values[i] * values[j] / r + excess);
                CHECK((result * r - values[i] * values[j]) % m == 0);
            }
        }
    }
}

/// On the chosen back end, which must have vectors.
inline void check_kernel_bounds() {
    const modexp::DigitRules rules = modexp::vector_unit(Modulus(std::array<Limb, 1>{3}, 2))->rules;
    const std::size_t growth = rules.spare_bits / 2;
    Rng rng = seeded(3);
    for (const std::size_t bits : lengths) {
        for (const mpz_class& m : extreme_moduli(bits, rng)) {
            check_vector_products(m, {0, 1, m, m + 1, (m << growth) - 1});
        }
    }
    // The longest modulus for each count of digits. With it, operands of all ones give a quotient
    // whose digits are all but full too.
    for (std::size_t bits = 1; bits <= modexp::longest_modulus; ++bits) {
        const modexp::Radix radix = rules.radix_for(bits);
        if (bits + rules.spare_bits != radix.digit_bits * radix.digits) continue;
        check_vector_products(two_to(bits) - two_to(radix.digit_bits) + 1,
                              {two_to(bits + 1) - 1, two_to(bits) - 1});
    }
}

} // namespace pkx::test
