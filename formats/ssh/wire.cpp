#include "formats/ssh/wire.hpp"

#include "core/error.hpp"

namespace pkx::ssh {
namespace {

bool has_sign_bit(ByteView number) {
    return !number.empty() && number[0] >= 0x80;
}

} // namespace

WireWriter& WireWriter::raw(ByteView bytes) {
    append(bytes_, bytes);
    return *this;
}

WireWriter& WireWriter::u32(std::uint32_t value) {
    return raw(bytes_of(std::array{__builtin_bswap32(value)}));
}

WireWriter& WireWriter::string(ByteView bytes) {
    return u32(static_cast<std::uint32_t>(bytes.size())).raw(bytes);
}

WireWriter& WireWriter::number(ByteView magnitude) {
    Bytes padded(has_sign_bit(magnitude) ? 1 : 0);
    append(padded, magnitude);
    return string(padded);
}

ByteView WireReader::number_vartime() {
    ByteView magnitude = string();
    if (has_sign_bit(magnitude)) throw damaged("the SSH key holds a negative number");
    while (!magnitude.empty() && magnitude[0] == 0) magnitude = magnitude.subspan(1);
    return magnitude;
}

} // namespace pkx::ssh
