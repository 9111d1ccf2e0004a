// A small public key on one line: pkx1:SCHEME:BASE64URL, the last part holding the key and the
// first eight bytes of its fingerprint.
#pragma once

#include "formats/object.hpp"

namespace pkx {

constexpr std::string_view key_line_start = "pkx1";

/// Keys up to this size are written as JSON by default, and have a one-line spelling.
constexpr std::size_t small_key_bytes = 64 * KiB;

[[nodiscard]] std::string write_key_line(const Object& public_key);
[[nodiscard]] StoredObject read_key_line(std::string_view line);

} // namespace pkx
