// Catch2 in either major version, and what most tests need.
#pragma once

#include "core/error.hpp"
#include "core/hash.hpp"
#include "core/scoped_settings.hpp"

#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators_all.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <algorithm>
#include <cstdio>
#include <functional>
#include <memory>
#include <optional>

namespace pkx::test {

/// Makes CTest report this whole program as skipped, which Catch2 cannot do before version 3.
inline void skip_program(const char* reason) {
    std::printf("Program skipped: %s\n", reason);
}

inline Rng seeded(std::uint64_t seed) {
    return Hash("test").add(seed).stream();
}

inline Bytes random_bytes(Rng& rng, std::size_t size) {
    Bytes bytes(size);
    rng.fill(bytes);
    return bytes;
}

/// The kind of Error that `action` throws, if any.
template <class Action>
std::optional<Fault> fault_of(const Action& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.fault();
    }
    return std::nullopt;
}

} // namespace pkx::test
