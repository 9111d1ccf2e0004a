#include "formats/bech32.hpp"

#include "core/ct.hpp"

namespace pkx {
namespace {

constexpr std::string_view lower_alphabet = "qpzry9x8gf2tvdw0s3jn54khce6mua7l";
constexpr std::string_view upper_alphabet = "QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L";
constexpr std::size_t checksum_digits = 6;

bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

std::string_view alphabet_for(std::string_view prefix) {
    return std::ranges::any_of(prefix, is_upper) ? upper_alphabet : lower_alphabet;
}

std::uint32_t checksum_of(std::string_view prefix, ByteView digits) {
    constexpr std::array<std::uint32_t, 5> generator{0x3b6a57b2, 0x26508e6d, 0x1ea119fa, 0x3d4233dd,
                                                     0x2a1462b3};
    std::uint32_t sum = 1;
    const auto absorb = [&](unsigned digit) {
        const std::uint32_t top = sum >> 25;
        sum = (sum & 0x1ffffff) << 5 ^ digit;
        for (std::size_t i = 0; i < generator.size(); ++i) {
            sum ^= ct::Mask::from_bit(top >> i & 1).select(generator[i], 0U);
        }
    };
    for (const char c : prefix) absorb((is_upper(c) ? c | 0x20 : c) >> 5);
    absorb(0);
    for (const char c : prefix) absorb(c & 31);
    for (const std::uint8_t digit : digits) absorb(digit);
    return sum ^ 1;
}

/// The same bits in groups of another size, the last of which is padded with zeros.
SecretBytes regroup(ByteView groups, unsigned from_bits, unsigned to_bits) {
    SecretBytes result;
    std::uint32_t pending = 0;
    unsigned bits = 0;
    const auto emit = [&](std::uint32_t group) {
        result.push_back(static_cast<std::uint8_t>(group & ((1U << to_bits) - 1)));
    };
    for (const std::uint8_t group : groups) {
        pending = pending << from_bits | group;
        for (bits += from_bits; bits >= to_bits; bits -= to_bits) emit(pending >> (bits - to_bits));
    }
    if (bits != 0) emit(pending << (to_bits - bits));
    return result;
}

/// `value` if the two are equal, and otherwise zero.
std::uint8_t if_equal(std::uint8_t a, std::uint8_t b, std::uint8_t value) {
    return static_cast<std::uint8_t>(((a ^ b) - 1) >> 8 & value);
}

} // namespace

std::optional<Bech32> Bech32::decode(std::string_view text) {
    const std::size_t separator = text.rfind('1');
    if (separator == std::string_view::npos || text.size() - separator <= checksum_digits) {
        return std::nullopt;
    }
    const std::string_view prefix = text.substr(0, separator);
    const auto is_foreign = [upper = alphabet_for(prefix) == upper_alphabet](char c) {
        return c <= ' ' || c > '~' || (upper && c >= 'a' && c <= 'z');
    };
    if (prefix.empty() || std::ranges::any_of(prefix, is_foreign)) return std::nullopt;

    const ByteView alphabet = bytes_of(alphabet_for(prefix));
    const ByteView letters = bytes_of(text).subspan(separator + 1);
    SecretBytes digits;
    for (const std::uint8_t letter : letters.first(letters.size() - checksum_digits)) {
        std::uint8_t digit = 0;
        for (std::uint8_t i = 0; i < 32; ++i) digit |= if_equal(letter, alphabet[i], i);
        digits.push_back(digit);
    }
    Bech32 decoded{std::string(prefix), regroup(digits, 5, 8)};
    decoded.data.resize(digits.size() * 5 / 8);
    // Spelling it again checks the letters, the padding and the checksum. The verdict is public.
    if (!ct::declassify(ct::equal(bytes_of(decoded.encode()), bytes_of(text)))) return std::nullopt;
    return decoded;
}

std::string Bech32::encode() const {
    SecretBytes digits = regroup(data, 8, 5);
    digits.resize(digits.size() + checksum_digits);
    const std::uint32_t checksum = checksum_of(prefix, digits);
    for (std::size_t i = 0; i < checksum_digits; ++i) {
        digits[digits.size() - 1 - i] = checksum >> 5 * i & 31;
    }
    const ByteView alphabet = bytes_of(alphabet_for(prefix));
    std::string text = prefix + '1';
    for (const std::uint8_t digit : digits) {
        std::uint8_t letter = 0;
        for (std::uint8_t i = 0; i < 32; ++i) letter |= if_equal(digit, i, alphabet[i]);
        text += static_cast<char>(letter);
    }
    return text;
}

} // namespace pkx
