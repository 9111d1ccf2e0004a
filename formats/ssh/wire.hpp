// SSH's encoding of integers and strings (RFC 4251, section 5), which is big-endian.
#pragma once

#include "core/codec.hpp"

namespace pkx::ssh {

class WireWriter {
public:
    WireWriter& raw(ByteView bytes);
    WireWriter& u32(std::uint32_t value);
    WireWriter& string(ByteView bytes);
    WireWriter& text(std::string_view value) { return string(bytes_of(value)); }
    /// From a magnitude with no leading zeros.
    WireWriter& number(ByteView magnitude);

    [[nodiscard]] const Bytes& bytes() const { return bytes_; }

private:
    Bytes bytes_;
};

/// Reads views into bytes that must outlive them. Running out of bytes is a bad-input Error.
class WireReader : ByteReader {
public:
    using ByteReader::ByteReader;
    using ByteReader::finish;
    using ByteReader::raw;
    using ByteReader::rest;

    std::uint32_t u32() { return __builtin_bswap32(ByteReader::u32()); }
    ByteView string() { return raw(u32()); }
    std::string_view text() { return text_of(string()); }
    /// The magnitude of a public number, with no leading zeros. A negative one is refused.
    ByteView number_vartime();
};

} // namespace pkx::ssh
