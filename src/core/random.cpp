#include "core/random.hpp"

#include <sodium.h>

namespace pkx {

Rng Rng::system() {
    Seed seed;
    randombytes_buf(seed.mutable_view().data(), Seed::size);
    return Rng(std::move(seed));
}

void Rng::fill(MutableByteView out) {
    const std::array nonce{draws_++};
    if (out.empty()) return;
    crypto_stream_chacha20(out.data(), out.size(), bytes_of(nonce).data(), seed_.view().data());
}

std::uint64_t Rng::u64() {
    std::array<std::uint64_t, 1> word{};
    fill(mutable_bytes_of(word));
    return word[0];
}

} // namespace pkx
