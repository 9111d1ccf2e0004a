// The calculator's numbers: integers modulo 2^128, read as signed.
#pragma once

#include "core/random.hpp"

#include <gmpxx.h>

#include <cstring>

namespace pkx::calc {

using Word = __uint128_t;
using SignedWord = __int128_t;
using Words = SecretVector<Word>;

/// Word number `index` of bytes with any alignment.
inline Word word_at(ByteView bytes, std::size_t index) {
    Word word = 0;
    std::memcpy(&word, bytes.data() + index * sizeof word, sizeof word);
    return word;
}

// For public constants and the owner's results: these take variable time.
[[nodiscard]] mpz_class integer_of(Word word);
[[nodiscard]] Word word_of(const mpz_class& integer);
[[nodiscard]] mpz_class power_of_ten(std::size_t exponent);

/// A pseudorandom function to words. Word n of a stream is the 16 bytes at offset 16 n of the
/// ChaCha20 stream that has the stream's number as its 64-bit nonce.
class Keystream {
public:
    explicit Keystream(Seed key) : key_(std::move(key)) {}

    void fill(std::uint64_t stream, std::uint64_t first, std::span<Word> out) const;
    [[nodiscard]] Word at(std::uint64_t stream, std::uint64_t index) const;

private:
    Seed key_;
};

} // namespace pkx::calc
