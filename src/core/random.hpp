// Randomness, passed as a parameter so that tests can fix it.
#pragma once

#include "core/secret.hpp"

namespace pkx {

using Seed = Secret<struct SeedRole>;

/// Draw number n, counted from zero, is the start of the ChaCha20 stream with the seed as key and
/// n as 64-bit nonce. Not for sharing between threads: fork one for each task, in a fixed order.
class Rng {
public:
    explicit Rng(Seed seed) : seed_(std::move(seed)) {}
    /// Seeded by the operating system.
    [[nodiscard]] static Rng system();

    void fill(MutableByteView out);
    [[nodiscard]] std::uint64_t u64();
    [[nodiscard]] Rng fork() { return Rng(draw<Seed>()); }

    template <class Key>
    [[nodiscard]] Key draw() {
        Key key;
        fill(key.mutable_view());
        return key;
    }

private:
    Seed seed_;
    std::uint64_t draws_ = 0;
};

} // namespace pkx
