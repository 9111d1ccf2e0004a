#include "arith/primes.hpp"

#include "arith/modexp.hpp"
#include "core/parallel.hpp"

#include <gmp.h>

#include <cmath>
#include <list>
#include <numbers>

namespace pkx {
namespace {

/// Candidates are start + step i, so that each stays 7 modulo 8.
constexpr Limb step = 8;
/// A composite passes a round with probability at most 1/4, and a random one with far less.
constexpr std::size_t confirmation_rounds = 64;
/// Candidates that a thread tests together: enough to fill the lanes of any back end.
constexpr std::size_t tests_per_task = 8;

/// Sieving by one more prime costs about `bits`; a test that it may save costs `bits` cubed.
Limb sieve_depth(std::size_t bits) {
    return std::clamp<Limb>(bits * bits * bits / 1024, 1024, Limb{1} << 29);
}

/// About three times the mean distance between safe primes, so one sieving mostly suffices.
std::size_t sieve_length(std::size_t bits) {
    return bits * bits / 2;
}

/// The odd primes from `first`, which is odd and above 1, to below `end`.
std::vector<Limb> small_primes(Limb first, Limb end) {
    std::vector<std::uint8_t> composite((end - first + 1) / 2);
    if (const auto root = static_cast<Limb>(std::sqrt(static_cast<double>(end))); root >= 3) {
        for (const Limb prime : small_primes(3, root + 1)) {
            const Limb cofactor = std::max(prime, divide_rounding_up(first, prime) | 1);
            for (Limb i = (prime * cofactor - first) / 2; i < composite.size(); i += prime) {
                composite[i] = 1;
            }
        }
    }
    std::vector<Limb> primes;
    for (std::size_t i = 0; i < composite.size(); ++i) {
        if (composite[i] == 0) primes.push_back(first + 2 * i);
    }
    return primes;
}

/// Strikes out each candidate p that is 0 or 1 modulo `prime`, which then divides p or (p - 1) / 2.
void strike(SecretBytes& struck, Limb prime, Limb start_residue) {
    for (const Limb residue : {0, 1}) {
        Limb i = residue + prime - start_residue;
        for (Limb divisor = step; divisor > 1; divisor /= 2) i = (i + (i & 1) * prime) / 2;
        for (i %= prime; i < struck.size(); i += prime) struck[i] = 1;
    }
}

/// The offsets from `start` at which neither p nor (p - 1) / 2 has a small factor.
Natural sieve(const Natural& start, std::size_t bits) {
    constexpr Limb segment = 128 * KiB;
    const Limb depth = sieve_depth(bits);
    const std::size_t shares = std::min(thread_count(), divide_rounding_up(depth, segment));
    std::vector<SecretBytes> struck(shares, SecretBytes(sieve_length(bits)));
    parallel_for(shares, Microseconds(1000), [&](std::size_t share) {
        for (Limb first = 3 + share * segment; first < depth; first += shares * segment) {
            const std::vector<Limb> primes = small_primes(first, std::min(first + segment, depth));
            // One long division serves two primes.
            for (std::size_t i = 0; i < primes.size(); i += 2) {
                const Limb other = primes[std::min(i + 1, primes.size() - 1)];
                const Limb residue = mpn_mod_1(start.data(), static_cast<mp_size_t>(start.size()),
                                               primes[i] * other);
                strike(struck[share], primes[i], residue % primes[i]);
                strike(struck[share], other, residue % other);
            }
        }
    });
    Natural offsets;
    for (std::size_t i = 0; i < sieve_length(bits); ++i) {
        const auto spares = [i](const SecretBytes& share) { return share[i] == 0; };
        if (std::all_of(struck.begin(), struck.end(), spares)) offsets.push_back(step * i);
    }
    return offsets;
}

Natural random_start(std::size_t bits, Rng& rng) {
    Natural start(limbs_for(bits));
    rng.fill(mutable_bytes_of(start));
    start.back() &= ~Limb{0} >> (start.size() * limb_bits - bits);
    for (const std::size_t bit : {bits - 1, bits - 2}) {
        start[bit / limb_bits] |= Limb{1} << (bit % limb_bits);
    }
    // The offsets then fit in the low limb, and never carry out of it.
    start[0] = (start[0] & ~(Limb{1} << 40)) | (step - 1);
    return start;
}

bool all_pass(std::span<const EulerTest> tests) {
    const std::vector<ct::Mask> verdicts = run_tests(tests);
    // A candidate that fails is thrown away, and every key's primes pass.
    return std::all_of(verdicts.begin(), verdicts.end(),
                       [](ct::Mask verdict) { return ct::declassify(verdict); });
}

constexpr std::array<Limb, 1> two{2};

/// Given that p passed the test to base 2 and that 3 does not divide it, Pocklington's criterion
/// makes p prime if its half is. `rng` is used only for the candidate that is all but certain.
bool half_is_prime(const Natural& p, std::size_t bits, Rng& rng) {
    const Modulus half(halve(p), bits - 1);
    if (!all_pass(std::array{EulerTest{&half, two}})) return false;
    std::list<Natural> bases;
    std::vector<EulerTest> tests;
    while (tests.size() < confirmation_rounds) {
        tests.push_back({&half, bases.emplace_back(half.random(rng))});
    }
    return all_pass(tests);
}

/// Those of start + offset that pass the test to base 2, in order.
std::vector<Natural> probable_primes(const Natural& start, std::size_t bits, LimbView offsets) {
    std::list<Modulus> candidates;
    std::vector<EulerTest> tests;
    for (const Limb offset : offsets) {
        Natural p = start;
        p[0] += offset;
        tests.push_back({&candidates.emplace_back(p, bits), two});
    }
    const std::vector<ct::Mask> verdicts = run_tests(tests);
    std::vector<Natural> passed;
    for (std::size_t i = 0; i < tests.size(); ++i) {
        const LimbView p = tests[i].candidate->value();
        // As in all_pass.
        if (ct::declassify(verdicts[i])) passed.emplace_back(p.begin(), p.end());
    }
    return passed;
}

} // namespace

std::vector<ct::Mask> run_tests(std::span<const EulerTest> tests) {
    std::vector<ModularProduct> batch;
    for (const auto& [m, base] : tests) {
        batch.push_back({m, {{base, Exponent{m->value(), m->bits()}.slice(1, m->bits())}}});
    }
    std::vector<ct::Mask> verdicts;
    const std::array<Limb, 1> one{1};
    for (const Natural& power : modular_products(batch)) {
        const Modulus& m = *tests[verdicts.size()].candidate;
        verdicts.push_back(is_equal(power, one) | is_equal(m.negate(power), one));
    }
    return verdicts;
}

Natural find_safe_prime_vartime(std::size_t bits, Rng& rng, Progress& progress) {
    // Several tasks for each thread even out their loads, and waste little past the prime.
    const std::size_t round = 4 * thread_count() * tests_per_task;
    for (;;) {
        const Natural start = random_start(bits, rng);
        const Natural offsets = sieve(start, bits);
        for (LimbView rest = offsets; !rest.empty();) {
            const LimbView some = rest.first(std::min(round, rest.size()));
            rest = rest.subspan(some.size());
            std::vector<std::vector<Natural>> found(
                divide_rounding_up(some.size(), tests_per_task));
            parallel_for(found.size(), Microseconds(1000), [&](std::size_t task) {
                const LimbView from = some.subspan(task * tests_per_task);
                const LimbView own = from.first(std::min(tests_per_task, from.size()));
                found[task] = probable_primes(start, bits, own);
                progress.advance(own.size());
            });
            for (std::vector<Natural>& primes : found) {
                for (Natural& p : primes) {
                    if (half_is_prime(p, bits, rng)) return std::move(p);
                }
            }
        }
    }
}

std::uint64_t safe_prime_effort(std::size_t bits) {
    // By Mertens's theorem, one survivor of the sieve in `odds` is prime, and likewise its half.
    const double odds =
        static_cast<double>(bits) * std::numbers::ln2 /
        (std::exp(std::numbers::egamma) * std::log(static_cast<double>(sieve_depth(bits))));
    return static_cast<std::uint64_t>(odds * odds);
}

} // namespace pkx
