// Whose code did the arithmetic, and on how many threads. The settings are only upper bounds, so
// each kernel says when it runs, and a benchmark reports that.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace pkx {

/// pkx's own kernels, then the libraries.
enum class Implementation : std::uint8_t {
    portable,
    avx2,
    avx512,
    avx512_ifma,
    gmp,
    libdecaf,
    libgcrypt,
    libsodium,
    openssl,
};

/// Counts the calling thread as one that works.
void note_thread();
/// The same, and records what it runs. That may depend on nothing secret.
void note_running(Implementation implementation);

struct Observation {
    std::uint32_t implementations = 0; ///< a bit for each
    std::size_t threads = 0;

    /// As in "avx2+libdecaf". Code that notes nothing is portable.
    [[nodiscard]] std::string names() const;
};

/// All that was noted since the last call. No other thread may be at work.
Observation take_observation();

} // namespace pkx
