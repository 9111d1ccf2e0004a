#include "protocols/calc/word.hpp"

#include <sodium.h>

namespace pkx::calc {
namespace {

constexpr std::size_t words_per_block = 64 / sizeof(Word);

} // namespace

mpz_class integer_of(Word word) {
    const bool negative = static_cast<SignedWord>(word) < 0;
    const Word magnitude = negative ? -word : word;
    mpz_class integer;
    mpz_import(integer.get_mpz_t(), 1, -1, sizeof magnitude, 0, 0, &magnitude);
    return negative ? mpz_class(-integer) : integer;
}

Word word_of(const mpz_class& integer) {
    const Word magnitude =
        Word{mpz_getlimbn(integer.get_mpz_t(), 1)} << 64 | mpz_getlimbn(integer.get_mpz_t(), 0);
    return integer < 0 ? -magnitude : magnitude;
}

mpz_class power_of_ten(std::size_t exponent) {
    mpz_class power;
    mpz_ui_pow_ui(power.get_mpz_t(), 10, exponent);
    return power;
}

void Keystream::fill(std::uint64_t stream, std::uint64_t first, std::span<Word> out) const {
    for (; first % words_per_block != 0 && !out.empty(); out = out.subspan(1)) {
        out[0] = at(stream, first++);
    }
    if (out.empty()) return;
    const MutableByteView bytes = mutable_bytes_of(out);
    const std::array nonce{stream};
    std::ranges::fill(out, 0);
    crypto_stream_chacha20_xor_ic(bytes.data(), bytes.data(), bytes.size(), bytes_of(nonce).data(),
                                  first / words_per_block, key_.view().data());
}

Word Keystream::at(std::uint64_t stream, std::uint64_t index) const {
    Words block(words_per_block);
    fill(stream, index - index % words_per_block, block);
    return block[index % words_per_block];
}

} // namespace pkx::calc
