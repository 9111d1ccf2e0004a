#include "formats/base64.hpp"

#include "core/libcrypto.hpp"

#include <sodium.h>

namespace pkx {

bool Base64::is_for_libsodium(std::size_t size) const {
    return secret || size < 16 * KiB;
}

void Base64::encode(ByteView bytes, std::span<char> out) const {
    if (is_for_libsodium(bytes.size())) {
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
    const std::string_view bulk =
        text.substr(0, is_for_libsodium(text.size()) ? 0 : text.size() - 4);
    const std::size_t bulk_size = bulk.size() / 4 * 3;
    if (bulk.find('=') != std::string_view::npos ||
        (!bulk.empty() &&
         EVP_DecodeBlock(out.data(), bytes_of(bulk).data(), static_cast<int>(bulk.size())) !=
             static_cast<int>(bulk_size))) {
        return std::nullopt;
    }
    text.remove_prefix(bulk.size());
    std::size_t size = 0;
    if (sodium_base642bin(out.data() + bulk_size, out.size() - bulk_size, text.data(), text.size(),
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

std::string to_unpadded_base64(ByteView bytes) {
    constexpr int variant = sodium_base64_VARIANT_ORIGINAL_NO_PADDING;
    std::string text(sodium_base64_encoded_len(bytes.size(), variant) - 1, '\0');
    sodium_bin2base64(text.data(), text.size() + 1, bytes.data(), bytes.size(), variant);
    return text;
}

std::optional<SecretBytes> from_unpadded_base64(std::string_view text) {
    SecretBytes bytes(text.size());
    std::size_t size = 0;
    if (!text.empty() &&
        sodium_base642bin(bytes.data(), bytes.size(), text.data(), text.size(), nullptr, &size,
                          nullptr, sodium_base64_VARIANT_ORIGINAL_NO_PADDING) != 0) {
        return std::nullopt;
    }
    bytes.resize(size);
    return bytes;
}

} // namespace pkx
