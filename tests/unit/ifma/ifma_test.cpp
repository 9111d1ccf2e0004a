// What only a CPU with IFMA can run. It is a program of its own, so that it is skipped as a whole.
#include "arith/modexp/kernel.hpp"
#include "arith/modexp/montgomery_ifma.hpp"
#include "support/moduli.hpp"
#include "support/test.hpp"

namespace pkx::test {

using modexp::Layout;

// Conversion to Montgomery form scrambles extreme values, so these go to the kernels directly.
TEST_CASE("the IFMA kernels carry through full digits, and keep to their bound") {
    if (!use_ifma()) return skip_program("this needs AVX-512 IFMA");
    Rng rng = seeded(3);
    const std::size_t bits = GENERATE(from_range(lengths));
    const Layout layout = GENERATE(Layout::wide, Layout::lanes);
    for (const mpz_class& m : extreme_moduli(bits, rng)) {
        const Modulus modulus(natural(m, bits), bits);
        const auto kernel = make_kernel(layout, modulus);
        const std::size_t digits = modulus.radix52().digits;
        const mpz_class r = two_to(ifma::digit_bits * digits);
        const auto bundle_of = [&](const mpz_class& value) {
            const Natural limbs = natural(value, 0);
            modexp::Words bundle(kernel->width());
            for (std::size_t i = 0; i < bundle.size(); ++i) {
                bundle[i] =
                    bit_field(limbs, i / kernel->lanes() * ifma::digit_bits, ifma::digit_bits);
            }
            return bundle;
        };
        const std::vector<mpz_class> values{0,          1,    m, m + 1, two_to(bits + 3) - 1,
                                            16 * m - 1, r % m};
        for (std::size_t i = 0; i < values.size(); ++i) {
            for (std::size_t j = i; j < values.size(); ++j) {
                modexp::Words a = bundle_of(values[i]);
                const modexp::Words b = bundle_of(values[j]);
                kernel->multiply(a.data(), a.data(), i == j ? a.data() : b.data());
                mpz_class result;
                for (std::size_t digit = digits; digit-- > 0;) {
                    result = (result << ifma::digit_bits) + a[digit * kernel->lanes()];
                }
                CHECK(a == bundle_of(result));
                CHECK(result < 3 * m);
                CHECK((result * r - values[i] * values[j]) % m == 0);
            }
        }
    }
}

} // namespace pkx::test
