#include "stream/bcrypt_pbkdf.hpp"

#include "core/libcrypto.hpp"
#include "core/parallel.hpp"

#include <gmpxx.h>
#include <sodium.h>

#include <cstring>

namespace pkx {
namespace {

using BcryptInput = Secret<struct BcryptInputRole, crypto_hash_sha512_BYTES>;
using BcryptBlock = Secret<struct BcryptBlockRole, 32>;

/// Blowfish starts from the binary digits of pi. They come from the Gauss-Legendre iteration, in
/// fixed point.
BF_KEY digits_of_pi() {
    constexpr mp_bitcnt_t guard_bits = 64;
    constexpr mp_bitcnt_t bits = 8 * sizeof(BF_KEY) + guard_bits;
    const mpz_class one = mpz_class(1) << bits;
    mpz_class a = one;
    mpz_class b = sqrt(one * one / 2);
    mpz_class t = one / 4;
    for (unsigned step = 0; step < 13; ++step) { // each doubles the digits, and 12 give enough
        const mpz_class mean = (a + b) / 2;
        b = sqrt(a * b);
        t -= ((a - mean) * (a - mean)) >> (bits - step);
        a = mean;
    }
    const mpz_class fraction = ((a + b) * (a + b) / (4 * t) - 3 * one) >> guard_bits;
    std::array<BF_LONG, sizeof(BF_KEY) / sizeof(BF_LONG)> words{};
    mpz_export(words.data(), nullptr, 1, sizeof(BF_LONG), 0, 0, fraction.get_mpz_t());
    return std::bit_cast<BF_KEY>(words);
}

/// Word number `index` of the bytes repeated for ever, big-endian.
template <std::size_t N>
BF_LONG cyclic_word(std::span<const std::uint8_t, N> bytes, std::size_t index) {
    std::uint32_t word = 0;
    std::memcpy(&word, &bytes[sizeof word * index % N], sizeof word);
    return __builtin_bswap32(word);
}

/// ExpandKey of Provos and Mazieres, "A Future-Adaptable Password Scheme".
void expand_key(BF_KEY& state, const BcryptInput& salt, const BcryptInput& key) {
    for (std::size_t i = 0; i < std::size(state.P); ++i) state.P[i] ^= cyclic_word(key.view(), i);
    std::array<BF_LONG, 2> block{};
    std::size_t used = 0;
    for (const std::span<BF_LONG> table : {std::span<BF_LONG>(state.P), {state.S}}) {
        for (std::size_t i = 0; i < table.size(); i += 2) {
            for (BF_LONG& half : block) half ^= cyclic_word(salt.view(), used++);
            BF_encrypt(block.data(), &state);
            table[i] = block[0];
            table[i + 1] = block[1];
        }
    }
    wipe(mutable_bytes_of(block));
}

BcryptBlock bcrypt_hash(const BcryptInput& passphrase, const BcryptInput& salt) {
    constexpr int repeats = 64;
    static const BF_KEY initial_state = digits_of_pi();
    SecretVector<BF_KEY> state(1, initial_state);
    const BcryptInput zeros;
    expand_key(state[0], salt, passphrase);
    for (int i = 0; i < repeats; ++i) {
        expand_key(state[0], zeros, salt);
        expand_key(state[0], zeros, passphrase);
    }
    const auto text = bytes_of("OxychromaticBlowfishSwatDynamite").first<BcryptBlock::size>();
    SecretVector<BF_LONG> words(BcryptBlock::size / sizeof(BF_LONG));
    for (std::size_t i = 0; i < words.size(); ++i) words[i] = cyclic_word(text, i);
    for (int i = 0; i < repeats; ++i) {
        for (std::size_t at = 0; at < words.size(); at += 2) BF_encrypt(&words[at], state.data());
    }
    return BcryptBlock(bytes_of(words).first<BcryptBlock::size>());
}

BcryptInput bcrypt_input(ByteView bytes) {
    BcryptInput digest;
    crypto_hash_sha512(digest.mutable_view().data(), bytes.data(), bytes.size());
    return digest;
}

} // namespace

SecretBytes bcrypt_pbkdf_vartime(ByteView passphrase, ByteView salt, std::uint32_t rounds,
                                 std::size_t size) {
    const BcryptInput hashed = bcrypt_input(passphrase);
    const std::size_t blocks = divide_rounding_up(size, BcryptBlock::size);
    SecretBytes key(size);
    // PBKDF2, except that the blocks' bytes are interleaved.
    parallel_for(blocks, Microseconds(4000.0 * rounds), [&](std::size_t index) {
        Bytes numbered = to_bytes(salt);
        append(numbered, Bytes{0, 0, 0, static_cast<std::uint8_t>(index + 1)});
        BcryptInput next_salt = bcrypt_input(numbered);
        for (std::uint32_t round = 0; round < rounds; ++round) {
            const BcryptBlock block = bcrypt_hash(hashed, next_salt);
            for (std::size_t at = index; at < size; at += blocks)
                key[at] ^= block.view()[at / blocks];
            next_salt = bcrypt_input(block.view());
        }
    });
    return key;
}

} // namespace pkx
