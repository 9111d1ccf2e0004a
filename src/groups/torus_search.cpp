#include "groups/torus_search.hpp"

#include "arith/tower/integers.hpp"
#include "core/error.hpp"
#include "core/parallel.hpp"

#include <ecm.h>

#include <atomic>

// LeakSanitizer's, in builds that have it.
extern "C" [[gnu::weak]] void __lsan_disable(); // NOLINT(readability-identifier-naming)
extern "C" [[gnu::weak]] void __lsan_enable();  // NOLINT(readability-identifier-naming)

namespace pkx {
namespace {

using tower::bit_length;
using tower::is_prime;

/// The paper's q is 2 modulo 9 and 7 modulo 11, and it is odd.
constexpr unsigned q_step = 198;
constexpr unsigned q_residue = 29;

/// The paper's 64-bit sets lose about this much of Phi_30(q)/p to small factors. The
/// search grows exponentially with it.
constexpr std::size_t most_bits_to_factor = 256;

/// A shorter q may have no set of a given proportion at all, and the search would never end.
constexpr std::size_t least_q_bits_to_factor = 30;
/// Up to here, a subgroup in the paper's proportion takes only moments to find.
constexpr std::size_t most_q_bits_to_factor = 40;

struct Candidate {
    mpz_class q;
    mpz_class l;
};

/// A random prime of exactly `bits` bits that is `residue` modulo `step`.
mpz_class random_prime(std::size_t bits, unsigned residue, unsigned step, Rng& rng) {
    const mpz_class least = mpz_class(1) << (bits - 1);
    Bytes bytes(divide_rounding_up(bits, 8));
    for (;;) {
        rng.fill(bytes);
        mpz_class value = (least + tower::integer_of(bytes) % least) / step * step + residue;
        if (bit_length(value) == bits && is_prime(value)) return value;
    }
}

std::optional<Candidate> try_prime_order(std::size_t q_bits, Rng& rng) {
    const mpz_class q = random_prime(q_bits, q_residue, q_step, rng);
    const mpz_class order = torus_order(30, q);
    if (!is_prime(order)) return std::nullopt;
    return Candidate{q, order};
}

/// A q of order 30 modulo a prime p that is nearly as long, and Phi_30(q)/p, which p makes whole.
Candidate with_planted_factor(std::size_t q_bits, Rng& rng) {
    for (;;) {
        const mpz_class p = random_prime(q_bits - 2, 1, 30, rng);
        const mpz_class exponent = (p - 1) / 30;
        mpz_class root = Limb{rng.u64()};
        mpz_powm(root.get_mpz_t(), root.get_mpz_t(), exponent.get_mpz_t(), p.get_mpz_t());
        mpz_class power = 1;
        for (unsigned i = 1; i < 30; ++i) {
            power = power * root % p;
            for (mpz_class q = power; bit_length(q) <= q_bits; q += p) {
                if (bit_length(q) < q_bits || mpz_fdiv_ui(q.get_mpz_t(), q_step) != q_residue ||
                    !is_prime(q)) {
                    continue;
                }
                const mpz_class order = torus_order(30, q);
                if (order % p == 0) return {q, order / p};
            }
        }
    }
}

/// Every prime factor of Phi_30(q) is 1 modulo 30.
void remove_tiny_factors(mpz_class& n) {
    for (unsigned divisor = 31; divisor < 1U << 14; divisor += 30) {
        while (mpz_divisible_ui_p(n.get_mpz_t(), divisor) != 0) n /= divisor;
    }
}

/// One curve of the elliptic curve method: a divisor of n, which is 1 or n on failure.
mpz_class run_curve(mpz_class n, double bound, Rng& rng) {
    ecm_params settings;
    ecm_init(settings);
    settings->param = ECM_PARAM_SUYAMA;
    mpz_set_ui(settings->sigma, (rng.u64() >> 32) + 6);
    mpz_class divisor;
    // GMP-ECM 7.0.5 loses some 150 bytes on each curve, where no caller can free them.
    if (__lsan_disable != nullptr) __lsan_disable();
    const int outcome = ecm_factor(divisor.get_mpz_t(), n.get_mpz_t(), bound, settings);
    if (__lsan_enable != nullptr) __lsan_enable();
    ecm_clear(settings);
    return ECM_FACTOR_FOUND_P(outcome) ? divisor : 1;
}

std::optional<Candidate> try_factoring(std::size_t q_bits, std::size_t l_bits, Rng& rng) {
    Candidate candidate = with_planted_factor(q_bits, rng);
    mpz_class& rest = candidate.l;
    const std::size_t most_l_bits = l_bits + l_bits / 16;
    const std::size_t excess = bit_length(rest) - l_bits;
    remove_tiny_factors(rest);

    // Each stage looks for larger factors, but only in numbers that have kept pace so far, and that
    // could still lose such a factor.
    struct Stage {
        double bound;
        unsigned curves;
        std::size_t percent_gone;
        std::size_t factor_bits;
    };
    constexpr std::array<Stage, 4> stages{
        {{150, 2, 5, 14}, {400, 4, 25, 22}, {2000, 6, 45, 32}, {11000, 8, 70, 44}}};
    bool is_done = is_prime(rest);
    for (const Stage& stage : stages) {
        if (bit_length(rest) > l_bits + excess * (100 - stage.percent_gone) / 100) break;
        for (unsigned misses = 0;
             misses < stage.curves && !is_done && bit_length(rest) >= l_bits + stage.factor_bits;) {
            const mpz_class divisor = run_curve(rest, stage.bound, rng);
            if (divisor == 1 || divisor == rest) {
                ++misses;
            } else {
                rest = std::max<mpz_class>(divisor, rest / divisor);
                is_done = is_prime(rest);
            }
        }
    }
    if (!is_done || bit_length(rest) < l_bits || bit_length(rest) > most_l_bits)
        return std::nullopt;
    return candidate;
}

void require_between(const std::string& what, std::size_t bits, std::size_t least,
                     std::size_t most) {
    if (bits >= least && bits <= most) return;
    throw Error(Fault::usage, what + " cannot have " + std::to_string(bits) + " bits",
                "choose from " + std::to_string(least) + " to " + std::to_string(most));
}

} // namespace

TorusParameters search_t30(std::size_t q_bits, std::optional<std::size_t> l_bits, Rng& rng,
                           Progress& progress) {
    require_between("q", q_bits, least_q_bits, most_q_bits);
    if (!l_bits && q_bits >= least_q_bits_to_factor && q_bits <= most_q_bits_to_factor) {
        l_bits = 5 * q_bits;
    }
    if (l_bits) {
        require_between("with a chosen size of l, q", q_bits, least_q_bits_to_factor, most_q_bits);
        const std::size_t most = 7 * q_bits - 8; // Phi_30(q)/p has more
        require_between(
            "with this q, l", *l_bits,
            std::max(least_l_bits + most_bits_to_factor, 7 * q_bits) - most_bits_to_factor, most);
    }
    constexpr std::size_t round_size = 256;
    for (;;) {
        std::vector<Rng> streams;
        while (streams.size() < round_size) streams.push_back(rng.fork());
        std::vector<std::optional<Candidate>> found(round_size);
        std::atomic<std::size_t> a_success = round_size; // only an earlier one can take its place
        parallel_for(round_size, Microseconds(500), [&](std::size_t i) {
            if (i > a_success) return;
            found[i] = l_bits ? try_factoring(q_bits, *l_bits, streams[i])
                              : try_prime_order(q_bits, streams[i]);
            if (found[i]) a_success = i;
            progress.advance(1);
        });
        for (const std::optional<Candidate>& candidate : found) {
            if (candidate) return t30_parameters(candidate->q, candidate->l);
        }
    }
}

} // namespace pkx
