// libFuzzer's entry points. A parser may refuse its input with an Error, and in no other way.
#pragma once

#include "core/error.hpp"
#include "core/hash.hpp"
#include "core/library.hpp"
#include "core/parallel.hpp"

#include <cstdlib>

namespace pkx::fuzz {

/// Each fuzzer defines it.
void consume(ByteView input);

inline void require(bool holds) {
    if (!holds) std::abort();
}

inline Rng fixed_rng() {
    return Hash("fuzz").stream();
}

} // namespace pkx::fuzz

// NOLINTNEXTLINE(misc-definitions-in-headers): each fuzzer is one source file
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    [[maybe_unused]] static const bool ready = [] {
        pkx::initialise_libraries();
        pkx::set_thread_count(1);
        return true;
    }();
    try {
        pkx::fuzz::consume({data, size});
    } catch (const pkx::Error& error) {
        pkx::fuzz::require(!error.cause().empty() && !error.remedy().empty());
    }
    return 0;
}
