#include "core/codec.hpp"

#include "core/error.hpp"

namespace pkx {

ByteWriter& ByteWriter::count(std::size_t value) {
    if (value > UINT32_MAX) throw std::length_error("a field is too long to encode");
    return u32(static_cast<std::uint32_t>(value));
}

ByteWriter& ByteWriter::raw(ByteView bytes) {
    copy_bytes(bytes, extend(bytes.size()));
    return *this;
}

MutableByteView ByteWriter::extend(std::size_t size) {
    bytes_.resize(bytes_.size() + size);
    return MutableByteView(bytes_).last(size);
}

std::size_t ByteReader::count(std::size_t item_size) {
    const std::size_t items = u32();
    if (items > rest_.size() / item_size) throw damaged(std::string(what_) + " is cut short");
    return items;
}

ByteView ByteReader::raw(std::size_t size) {
    if (size > rest_.size()) throw damaged(std::string(what_) + " is cut short");
    const ByteView bytes = rest_.first(size);
    rest_ = rest_.subspan(size);
    return bytes;
}

void ByteReader::finish() const {
    if (!rest_.empty()) throw damaged(std::string(what_) + " has extra bytes at its end");
}

} // namespace pkx
