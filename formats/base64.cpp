#include "formats/base64.hpp"

#include <openssl/evp.h>
#include <sodium.h>

namespace pkx {

void Base64::encode(ByteView bytes, std::span<char> out) const {
    if (secret) {
        sodium_bin2base64(out.data(), encoded_size(bytes.size()) + 1, bytes.data(), bytes.size(),
                          sodium_base64_VARIANT_ORIGINAL);
    } else {
        EVP_EncodeBlock(mutable_bytes_of(out).data(), bytes.data(), static_cast<int>(bytes.size()));
    }
}

std::string Base64::encode(ByteView bytes) const {
    std::string text(encoded_size(bytes.size()), '\0');
    encode(bytes, {text.data(), text.size() + 1});
    return text;
}

std::optional<std::size_t> Base64::decode(std::string_view text, MutableByteView out) const {
    if (text.size() % 4 != 0) return std::nullopt;
    if (text.empty()) return 0;
    // libcrypto is lax about padding, so the last four characters always go to libsodium.
    const std::string_view bulk = text.substr(0, secret ? 0 : text.size() - 4);
    const std::size_t bulk_size = bulk.size() / 4 * 3;
    if (bulk.find('=') != std::string_view::npos ||
        (!bulk.empty() &&
         EVP_DecodeBlock(out.data(), bytes_of(bulk).data(), static_cast<int>(bulk.size())) !=
             static_cast<int>(bulk_size))) {
        return std::nullopt;
    }
    text.remove_prefix(bulk.size());
    // libsodium 1.0.18 reads a byte above 127 as a letter where char is signed.
    unsigned high_bits = 0;
    for (const std::uint8_t byte : bytes_of(text)) high_bits |= byte & 0x80U;
    std::size_t size = 0;
    if (high_bits != 0 ||
        sodium_base642bin(out.data() + bulk_size, out.size() - bulk_size, text.data(), text.size(),
                          nullptr, &size, nullptr, sodium_base64_VARIANT_ORIGINAL) != 0) {
        return std::nullopt;
    }
    return bulk_size + size;
}

std::optional<Buffer> Base64::decode(std::string_view text) const {
    Buffer bytes(text.size() / 4 * 3);
    const auto size = decode(text, bytes.mutable_view());
    if (!size) return std::nullopt;
    bytes.drop_unused(*size);
    return bytes;
}

} // namespace pkx
