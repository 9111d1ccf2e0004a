#include "cli/bench/machine.hpp"

#include "cli/io/descriptor.hpp"
#include "core/ct.hpp"
#include "formats/text.hpp"
#include "platform/machine.hpp"

#include <sys/utsname.h>

#include <chrono>

namespace pkx::cli {
namespace {

CoreClock measure_clock() {
    constexpr std::uint64_t rounds = 50'000;
    constexpr std::uint64_t chain = 16;
    const Descriptor counter(platform::open_cycle_counter(), "the cycle counter");
    const auto count = [&] {
        std::array<std::uint64_t, 1> cycles{};
        if (counter.get() >= 0) counter.read(mutable_bytes_of(cycles));
        return cycles[0];
    };
    CoreClock fastest{};
    for (int attempt = 0; attempt < 30; ++attempt) {
        const auto start = std::chrono::steady_clock::now();
        const std::uint64_t before = count();
        const std::uint64_t step = ct::barrier(1);
        std::uint64_t sum = 0;
        for (std::uint64_t round = 0; round < rounds; ++round) {
#pragma GCC unroll 16
            for (std::uint64_t i = 0; i < chain; ++i) sum = ct::barrier(sum + step);
        }
        asm volatile("" : : "r"(sum) : "memory");
        const std::uint64_t counted = count() - before;
        const std::chrono::duration<double, std::nano> time =
            std::chrono::steady_clock::now() - start;
        const double rate = static_cast<double>(counted != 0 ? counted : sum) / time.count();
        if (rate > fastest.cycles_per_ns) fastest = {rate, counted != 0};
    }
    return fastest;
}

} // namespace

const CoreClock& core_clock() {
    static const CoreClock clock = measure_clock();
    return clock;
}

std::string cpu_name() {
    return std::string(trim(platform::cpu_name().value_or("unknown CPU")));
}

std::string system_name() {
    utsname names{};
    uname(&names);
    return std::string(names.sysname) + ' ' + names.machine;
}

} // namespace pkx::cli
