#include "arith/modexp/methods.hpp"
#include "support/kernel_bounds.hpp"

#include <deque>

namespace pkx::test {
namespace {

using modexp::Layout;

std::vector<mpz_class> extreme_values(const mpz_class& m, Rng& rng) {
    const std::size_t bits = bit_length(m);
    return {0,
            1,
            m - 1,
            m,
            two_to(bits) - 1,
            two_to(2 * bits) - 1,
            random_integer(rng, bits),
            random_integer(rng, 2 * bits)};
}

std::vector<std::pair<Backend, Layout>> available_layouts() {
    std::vector<std::pair<Backend, Layout>> layouts{{Backend::portable, Layout::limbs}};
    for (const Backend backend : available_backends()) {
        if (backend == Backend::portable) continue;
        layouts.emplace_back(backend, Layout::wide);
        layouts.emplace_back(backend, Layout::lanes);
    }
    return layouts;
}

/// A batch, the memory that it refers to, and the answers by mpz_powm.
class Problems {
public:
    const Modulus* modulus(const mpz_class& m) {
        return &moduli_.emplace_back(natural(m, bit_length(m)), bit_length(m));
    }
    LimbView keep(const mpz_class& value, std::size_t bits) {
        return numbers_.emplace_back(natural(value, bits));
    }
    ModularPower power(const mpz_class& base, const mpz_class& exponent, std::size_t bits) {
        return {keep(base, bit_length(base)), {keep(exponent, bits), bits}};
    }
    void add(const Modulus* m, const std::vector<ModularPower>& powers) {
        const mpz_class value = integer(m->value());
        mpz_class product = 1;
        for (const auto& [base, e] : powers) {
            const mpz_class exponent = (integer(e.limbs) >> e.offset) % two_to(e.bits);
            product = product * power_mod(integer(base), exponent, value) % value;
        }
        batch.push_back({m, powers});
        expected.push_back(natural(product, m->bits()));
    }

    void check_on_every_machine() const {
        for (const Backend backend : available_backends()) {
            for (const std::size_t threads : {1, 2, 7}) {
                INFO(name_of(backend) << " on " << threads);
                const ScopedSettings scope(backend, threads);
                CHECK(modular_products(batch) == expected);
            }
        }
    }

    std::vector<ModularProduct> batch;
    std::vector<Natural> expected;

private:
    std::deque<Modulus> moduli_;
    std::deque<Natural> numbers_;
};

} // namespace

TEST_CASE("modular arithmetic agrees with GMP on extreme values") {
    Rng rng = seeded(1);
    const std::size_t bits = GENERATE(from_range(lengths));
    for (const mpz_class& m : extreme_moduli(bits, rng)) {
        const Modulus modulus(natural(m, bits), bits);
        const mpz_class huge = two_to(5 * bits + 70) - 1;
        CHECK(integer(modulus.reduce(natural(huge, 0))) == huge % m);
        for (const mpz_class& a : extreme_values(m, rng)) {
            const Natural x = modulus.reduce(natural(a, 0));
            REQUIRE(integer(x) == a % m);
            CHECK(modulus.decode(encoding(a, modulus.encoded_size())).has_value() == (a < m));
            for (const mpz_class& b : std::vector<mpz_class>{0, m - 1, m / 2 + 1}) {
                const Natural y = natural(b, bits);
                CHECK(integer(modulus.add(x, y)) == (a + b) % m);
                CHECK(integer(modulus.subtract(x, y)) == (a + m - b) % m);
                CHECK(integer(modulus.multiply(x, y)) == a * b % m);
            }
        }
    }
}

TEST_CASE("exactly the numbers coprime to a modulus have inverses") {
    Rng rng = seeded(7);
    const mpz_class factor = two_to(127) - 1;
    const mpz_class m = factor * (two_to(521) - 1);
    const Modulus modulus(natural(m, 648), 648);
    for (const mpz_class& a : std::vector<mpz_class>{0, 1, 2, factor, m / factor, m / 3, m - 1}) {
        const std::optional<Natural> inverse = modulus.invert_blinded(natural(a, 648), rng);
        CHECK(inverse.has_value() == (gcd(a, m) == 1));
        if (inverse) CHECK(integer(*inverse) * a % m == 1);
    }
}

// Valgrind is told that GMP's operand is public, so it would not miss the blind.
TEST_CASE("an inversion sees its operand only under a fresh blind") {
    Rng rng = seeded(8);
    const Modulus modulus(natural(3 * (two_to(127) - 1), 129), 129);
    // 2 has an inverse, but every third blind shares the factor 3.
    int failures = 0;
    for (int i = 0; i < 300; ++i) failures += modulus.invert_blinded(natural(2, 129), rng) ? 0 : 1;
    CHECK(failures > 60);
    CHECK(failures < 140);
}

TEST_CASE("the AVX2 kernels carry through full digits, and keep to their bound") {
    if (available_backends().back() == Backend::portable) return;
    const ScopedSettings scope(Backend::avx2, 1);
    check_kernel_bounds();
}

TEST_CASE("a modulus too long for the vector kernels is left to GMP") {
    Problems problems;
    const Modulus* modulus = problems.modulus(two_to(modexp::longest_modulus + 1) - 3);
    CHECK(modexp::vector_unit(*modulus) == nullptr);
    for (unsigned i = 0; i < 4; ++i)
        problems.add(modulus, {problems.power(two_to(9000) - i, 5, 3)});
    problems.check_on_every_machine();
}

TEST_CASE("every layout agrees with GMP on extreme values, with a different modulus in each lane") {
    Rng rng = seeded(2);
    const std::size_t bits = GENERATE(from_range(lengths));
    Problems problems;
    for (const mpz_class& m : extreme_moduli(bits, rng)) {
        const Modulus* modulus = problems.modulus(m);
        for (const mpz_class& base : extreme_values(m, rng)) {
            const std::vector<mpz_class> exponents{two_to(13) - 1, random_integer(rng, 13), 1};
            problems.add(modulus, {problems.power(base, exponents[rng.u64() % 3], 13),
                                   problems.power(m - 2, rng.u64() % 4, 2)});
        }
    }
    for (const auto& [backend, layout] : available_layouts()) {
        INFO(bits << " bits, " << name_of(backend) << ", layout " << static_cast<int>(layout));
        const ScopedSettings scope(backend, 1);
        // An odd stride mixes the moduli, and leaves a lane empty.
        const std::size_t stride = (lanes_of(layout, *problems.batch[0].modulus) - 1) | 1;
        for (std::size_t first = 0; first < problems.batch.size(); first += stride) {
            std::vector<const ModularProduct*> bundle;
            std::vector<Natural> expected;
            for (std::size_t i = first; i < first + stride; ++i) {
                bundle.push_back(&problems.batch[i % problems.batch.size()]);
                expected.push_back(problems.expected[i % problems.batch.size()]);
            }
            CHECK(modexp::interleave(layout, bundle) == expected);
        }
    }
}

TEST_CASE("a mixed batch comes back in order") {
    Rng rng = seeded(4);
    Problems problems;
    problems.check_on_every_machine();
    for (const std::size_t bits : {700, 700, 1024}) {
        const Modulus* modulus = problems.modulus(extreme_moduli(bits, rng).back());
        problems.add(modulus, {});
        problems.add(modulus, {problems.power(0, 0, 0)});
        for (std::size_t i = 0; i < 33; ++i) {
            std::vector<ModularPower> powers;
            while (powers.size() <= i % 3) {
                powers.push_back(
                    problems.power(random_integer(rng, bits), random_integer(rng, 90), 90));
            }
            problems.add(modulus, powers);
        }
    }
    problems.check_on_every_machine();
}

TEST_CASE("a lone product of many powers is right however it is spread") {
    Rng rng = seeded(5);
    const std::size_t count = GENERATE(1, 3, 8, 9, 17);
    Problems problems;
    const Modulus* modulus = problems.modulus(extreme_moduli(1536, rng).back());
    const std::size_t bits = count * 149 - 20;
    const Exponent whole{problems.keep(random_integer(rng, bits), bits), bits};
    std::vector<ModularPower> powers;
    for (std::size_t i = 0; i < count; ++i) {
        powers.push_back(
            {problems.keep(random_integer(rng, 3072), 3072), whole.slice(i * 149, 149)});
    }
    problems.add(modulus, powers);
    problems.check_on_every_machine();
    for (const auto& [backend, layout] : available_layouts()) {
        if (layout != Layout::lanes) continue;
        const ScopedSettings scope(backend, 1);
        CHECK(modexp::spread_windows(problems.batch[0]) == problems.expected[0]);
    }
}

TEST_CASE("many powers of one base are right") {
    Rng rng = seeded(6);
    const std::size_t count = GENERATE(3, 21);
    const std::size_t bits = GENERATE(128, 1023, 2100);
    Problems problems;
    const Modulus* modulus = problems.modulus(extreme_moduli(600, rng).back());
    const LimbView base = problems.keep(random_integer(rng, 600), 600);
    std::vector<mpz_class> exponents{0, two_to(bits) - 1};
    while (exponents.size() < count) exponents.push_back(random_integer(rng, bits));
    for (const mpz_class& exponent : exponents) {
        problems.add(modulus, {{base, {problems.keep(exponent, bits), bits}}});
    }
    for (const auto& [backend, layout] : available_layouts()) {
        const ScopedSettings scope(backend, 1);
        const modexp::FixedBase tables(layout, *modulus, base, bits);
        CHECK(tables.raise(std::array{&std::as_const(problems.batch[2])}).at(0) ==
              problems.expected[2]);
    }
    problems.check_on_every_machine();
}

} // namespace pkx::test
