#include "core/observation.hpp"

#include <array>
#include <atomic>

namespace pkx {
namespace {

constexpr std::array implementation_names{"portable", "avx2",      "avx512",    "avx512ifma", "gmp",
                                          "libdecaf", "libgcrypt", "libsodium", "openssl"};
static_assert(implementation_names.size() == static_cast<std::size_t>(Implementation::openssl) + 1);

// Each is written at most once for each thread and period, so hot loops share no cache line.
std::atomic<std::uint64_t> observed_period = 1;
std::atomic<std::size_t> observed_threads = 0;
std::atomic<std::uint32_t> observed_implementations = 0;

} // namespace

void note_thread() {
    thread_local std::uint64_t counted_in = 0;
    const std::uint64_t period = observed_period.load(std::memory_order_relaxed);
    if (counted_in == period) return;
    counted_in = period;
    ++observed_threads;
}

void note_running(Implementation implementation) {
    note_thread();
    const std::uint32_t bit = 1U << static_cast<unsigned>(implementation);
    if ((observed_implementations.load(std::memory_order_relaxed) & bit) == 0) {
        observed_implementations |= bit;
    }
}

std::string Observation::names() const {
    std::string text;
    for (std::size_t i = 0; i < implementation_names.size(); ++i) {
        if ((implementations >> i & 1) == 0) continue;
        text.append(text.empty() ? "" : "+").append(implementation_names[i]);
    }
    return text.empty() ? implementation_names[0] : text;
}

Observation take_observation() {
    ++observed_period;
    return {observed_implementations.exchange(0), observed_threads.exchange(0)};
}

} // namespace pkx
