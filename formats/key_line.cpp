#include "formats/key_line.hpp"

#include "schemes/keys.hpp"

#include <sodium.h>

namespace pkx {
namespace {

constexpr std::size_t check_size = 8;
constexpr int variant = sodium_base64_VARIANT_URLSAFE_NO_PADDING;

std::string spell(std::string_view scheme, ByteView key, const Digest& fingerprint) {
    Bytes bytes = to_bytes(key);
    append(bytes, ByteView(fingerprint).first(check_size));
    std::string letters(sodium_base64_encoded_len(bytes.size(), variant) - 1, '\0');
    sodium_bin2base64(letters.data(), letters.size() + 1, bytes.data(), bytes.size(), variant);
    return std::string(key_line_start) + ':' + std::string(scheme) + ':' + letters;
}

} // namespace

std::string write_key_line(const Object& public_key) {
    if (public_key.body.size() > small_key_bytes) {
        throw Error(Fault::usage, "a key of " + public_key.scheme + " is too large for one line",
                    "share the public key as a file");
    }
    return spell(public_key.scheme, public_key.body, public_key.checksum);
}

StoredObject read_key_line(std::string_view line) {
    const auto mistyped = [] {
        return Error(Fault::bad_input, "the one-line public key is mistyped or cut short",
                     "copy the whole line again");
    };
    const std::size_t scheme_start = key_line_start.size() + 1;
    const std::size_t colon = line.rfind(':');
    if (colon == std::string_view::npos || colon < scheme_start || colon > most_scheme_name_bytes) {
        throw mistyped();
    }
    const std::string_view letters = line.substr(colon + 1);
    Bytes bytes(std::min(letters.size() + 1, small_key_bytes + check_size));
    std::size_t size = 0;
    if (sodium_base642bin(bytes.data(), bytes.size(), letters.data(), letters.size(), nullptr,
                          &size, nullptr, variant) != 0 ||
        size < check_size) {
        throw mistyped();
    }
    StoredObject key{find_object_type(public_key_type),
                     std::string(line.substr(scheme_start, colon - scheme_start)),
                     Buffer(ByteView(bytes).first(size - check_size))};
    key.checksum = object_digest(public_key_type, key.scheme, key.body.view());
    if (spell(key.scheme, key.body.view(), key.checksum) != line) throw mistyped();
    return key;
}

} // namespace pkx
