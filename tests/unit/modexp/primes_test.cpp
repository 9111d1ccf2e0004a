#include "arith/primes.hpp"
#include "groups/safe_prime.hpp"
#include "support/integers.hpp"
#include "support/test.hpp"

#include <openssl/bn.h>
#include <openssl/evp.h>

#include <atomic>
#include <deque>

namespace pkx::test {
namespace {

class Counter final : public Progress {
public:
    void advance(std::uint64_t units) override { done += units; }
    std::atomic<std::uint64_t> done = 0;
};

mpz_class prime_in_libcrypto(std::size_t bits) {
    const std::unique_ptr<EVP_PKEY_CTX, decltype(&EVP_PKEY_CTX_free)> context(
        EVP_PKEY_CTX_new_from_name(nullptr, "DH", nullptr), EVP_PKEY_CTX_free);
    EVP_PKEY* parameters = nullptr;
    BIGNUM* p = nullptr;
    REQUIRE(EVP_PKEY_paramgen_init(context.get()) == 1);
    REQUIRE(EVP_PKEY_CTX_set_group_name(context.get(), ("ffdhe" + std::to_string(bits)).c_str()) ==
            1);
    REQUIRE(EVP_PKEY_paramgen(context.get(), &parameters) == 1);
    REQUIRE(EVP_PKEY_get_bn_param(parameters, "p", &p) == 1);
    Bytes bytes(bits / 8);
    BN_bn2lebinpad(p, bytes.data(), static_cast<int>(bytes.size()));
    BN_free(p);
    EVP_PKEY_free(parameters);
    return integer(bytes);
}

} // namespace

TEST_CASE("Euler's test to base 2 passes the primes and the known pseudoprimes alone") {
    const std::vector<unsigned> pseudoprimes{341, 561, 1105, 1729, 1905, 2047, 2465};
    std::deque<Modulus> candidates;
    std::vector<EulerTest> tests;
    const std::array<Limb, 1> two{2};
    for (Limb m = 3; m < 3000; m += 2) {
        tests.push_back({&candidates.emplace_back(std::array{m}, std::bit_width(m)), two});
    }
    const std::vector<ct::Mask> verdicts = run_tests(tests);
    for (std::size_t i = 0; i < tests.size(); ++i) {
        const mpz_class m = 3 + 2 * i;
        CHECK(ct::declassify(verdicts[i]) == (mpz_probab_prime_p(m.get_mpz_t(), 1) != 0 ||
                                              std::ranges::count(pseudoprimes, m) != 0));
    }
}

TEST_CASE("a safe prime has the promised form, and depends only on the seed") {
    const std::size_t bits = GENERATE(64, 65, 129, 300, 640);
    const auto find = [&](Backend backend, std::size_t threads) {
        const ScopedSettings scope(backend, threads);
        Rng rng = seeded(bits);
        const mpz_class p = integer(find_safe_prime_vartime(bits, rng, Progress::ignored()));
        return std::pair(p, rng.u64());
    };
    const auto found = find(available_backends().back(), 3);
    CHECK(found.first / two_to(bits - 2) == 3);
    CHECK(found.first % 8 == 7);
    CHECK(is_safe_prime(found.first));
    CHECK(find(Backend::portable, 1) == found);
}

TEST_CASE("the sieve passes over no safe prime") {
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        Rng rng = seeded(seed);
        const mpz_class p = integer(find_safe_prime_vartime(128, rng, Progress::ignored()));
        // The search starts at its first draw, with the fixed bits forced.
        Rng replay = seeded(seed);
        mpz_class next = (integer(random_bytes(replay, 16)) | 3 * two_to(126) | 7) & ~two_to(40);
        const mpz_class end = next + 8 * (128 * 128 / 2);
        while (!is_safe_prime(next)) next += 8;
        CHECK((next == p) == (next < end));
    }
}

TEST_CASE("the estimate of a search's effort is near its mean") {
    const ScopedSettings scope(backend(), 1);
    constexpr std::size_t searches = 60;
    Counter counter;
    Rng rng = seeded(1);
    for (std::size_t i = 0; i < searches; ++i) (void)find_safe_prime_vartime(256, rng, counter);
    CHECK(counter.done > searches * safe_prime_effort(256) / 2);
    CHECK(counter.done < searches * safe_prime_effort(256) * 2);
}

TEST_CASE("the named primes are those of RFC 7919, and the small ones are safe") {
    for (const std::size_t bits : {2048, 3072, 4096}) {
        CHECK(integer(ffdhe_prime(bits)) == prime_in_libcrypto(bits));
    }
    for (const std::size_t bits : {512, 1024}) {
        const mpz_class p = integer(ffdhe_prime(bits));
        CHECK(bit_length(p) == bits);
        CHECK(p % 8 == 7);
        CHECK(is_safe_prime(p));
    }
}

TEST_CASE("a toy group decodes exactly its elements other than 1") {
    constexpr Limb p = 263;
    const SafePrimeGroup group(std::array{p});
    for (Limb a = 0; a < 1024; ++a) {
        const bool member = a > 1 && a < p && power_mod(a, p / 2, p) == 1;
        CHECK(group.decode(encoding(a, 2)).has_value() == member);
    }
    CHECK_FALSE(group.decode(Bytes{2}));
    CHECK_FALSE(group.decode(Bytes{2, 0, 0}));
}

} // namespace pkx::test
