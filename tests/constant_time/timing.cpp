// A statistical test of the AVX-512 kernels, which Valgrind cannot run. It times one operation on
// a fixed secret and on random ones, in random order, and applies Welch's t-test to the faster half
// of the samples. It needs an idle machine, so it is not among the tests.
//
//   check_timing [SECONDS]     for each subject
#include "core/cpu.hpp"
#include "core/library.hpp"
#include "groups/safe_prime.hpp"
#include "groups/torus.hpp"
#include "schemes/kem.hpp"
#include "schemes/registry.hpp"

#include <chrono>
#include <cmath>
#include <iostream>

namespace pkx {
namespace {

using Clock = std::chrono::steady_clock;
using Operation = std::function<void()>;
/// Sets up one measurement of the fixed class or of the random one, doing the same work for both.
using Subject = std::function<Operation(ct::Mask fixed, Rng& rng)>;

constexpr double leak_threshold = 10;

struct Moments {
    double count = 0;
    double mean = 0;
    double squares = 0;

    void add(double value) {
        const double change = value - mean;
        mean += change / ++count;
        squares += change * (value - mean);
    }
    [[nodiscard]] double variance_of_mean() const { return squares / (count - 1) / count; }
};

bool leaks(const std::string& name, double seconds, const Subject& subject) {
    Rng rng = Rng::system();
    std::vector<std::pair<Clock::duration, std::size_t>> samples;
    const auto deadline = Clock::now() + std::chrono::duration<double>(seconds);
    while (Clock::now() < deadline) {
        const std::size_t fixed = rng.u64() % 2;
        const Operation operation = subject(ct::Mask::from_bit(fixed), rng);
        const auto start = Clock::now();
        operation();
        samples.emplace_back(Clock::now() - start, fixed);
    }
    std::vector<Clock::duration> times(samples.size());
    std::ranges::transform(samples, times.begin(), [](const auto& each) { return each.first; });
    std::ranges::sort(times);
    std::array<Moments, 2> classes;
    for (const auto& [time, fixed] : samples) {
        if (time <= times[times.size() / 2])
            classes.at(fixed).add(static_cast<double>(time.count()));
    }
    const double t = (classes[0].mean - classes[1].mean) /
                     std::sqrt(classes[0].variance_of_mean() + classes[1].variance_of_mean());
    // A class with no sample in the faster half gives no t, and is the plainest leak of all.
    const bool leak = classes[0].count < 2 || classes[1].count < 2 || std::abs(t) > leak_threshold;
    std::cout << name << ": t = " << t << " from " << samples.size() << " samples, means "
              << classes[0].mean << " and " << classes[1].mean << " ns" << (leak ? ": LEAK" : "")
              << std::endl;
    return leak;
}

/// The fixed exponent has few bits set, which any square-and-multiply shortcut would show.
template <PrimeOrderGroup G>
Subject powers(const G& group, std::size_t count) {
    Rng setup = Rng::system();
    std::vector<typename G::Element> bases;
    while (bases.size() < count) {
        bases.push_back(power(group, group.generator(), group.scalars().random(setup)));
    }
    return [&group, bases](ct::Mask fixed, Rng& rng) {
        const ScalarField& field = group.scalars();
        return [&, exponent = field.select(fixed, field.from_u64(5), field.random(rng))] {
            std::vector<Product<typename G::Element>> batch;
            batch.reserve(bases.size());
            for (const auto& base : bases) batch.push_back({{base, exponent}});
            (void)group.products(batch);
        };
    };
}

/// One valid ciphertext against rejected ones, each of which hides other secret values.
Subject decapsulation(std::string_view name) {
    Rng setup = Rng::system();
    const Scheme& scheme = find_scheme(name);
    const KeyPair keys = generate_keys(scheme, setup);
    const auto receiver = std::make_shared<Decapsulator>(keys.secret_key);
    const Bytes valid = Encapsulator(keys.public_key).encapsulate(setup).ciphertext;
    return [=](ct::Mask fixed, Rng& rng) {
        Bytes ciphertext = valid;
        rng.fill(MutableByteView(ciphertext).first(3)); // low bytes, so it stays in range
        ct::copy_if(fixed, ciphertext, valid);
        return [=] { (void)receiver->decapsulate(ciphertext); };
    };
}

Operation planted_leak(ct::Mask fixed, Rng& rng) {
    return [rounds = 2000 + fixed.select<std::uint64_t>(0, rng.u64() % 200)] {
        for (std::uint64_t i = 0; i < rounds; ++i) asm volatile("");
    };
}

bool run(double seconds) {
    initialise_libraries();
    set_thread_count(1);
    std::cout << name_of(backend()) << (use_ifma() ? " with IFMA\n" : "\n");
    bool sound = leaks("planted leak", 1, planted_leak);
    const SafePrimeGroup squares(ffdhe_prime(1024));
    sound &= !leaks("one modular power", seconds, powers(squares, 1));
    sound &= !leaks("eight modular powers", seconds, powers(squares, 8));
    for (const char* name : {"t30-q32", "t30-q128", "t6-q176"}) {
        const Torus torus(find_torus(name).value());
        sound &= !leaks(std::string(name) + " power", seconds, powers(torus, 1));
    }
    for (const char* name : {"smes:7", "hashed-elgamal:2048x8"}) {
        sound &= !leaks(std::string(name) + " decap", seconds, decapsulation(name));
    }
    return sound;
}

} // namespace
} // namespace pkx

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape): a crash fails the check
    return pkx::run(argc > 1 ? std::stod(argv[1]) : 20) ? 0 : 1;
}
