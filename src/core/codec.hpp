// The one writer and reader of canonical bytes. Integers are little-endian; a blob, a text and a
// list start with a u32 length or count.
#pragma once

#include "core/secret.hpp"

namespace pkx {

class ByteWriter {
public:
    ByteWriter& u8(std::uint8_t value) { return raw(std::array{value}); }
    ByteWriter& u32(std::uint32_t value) { return raw(bytes_of(std::array{value})); }
    ByteWriter& u64(std::uint64_t value) { return raw(bytes_of(std::array{value})); }
    ByteWriter& count(std::size_t value);
    ByteWriter& raw(ByteView bytes);
    ByteWriter& blob(ByteView bytes) { return count(bytes.size()).raw(bytes); }
    ByteWriter& text(std::string_view value) { return blob(bytes_of(value)); }

    /// Appends `size` zero bytes for the caller to fill, before the next write.
    [[nodiscard]] MutableByteView extend(std::size_t size);

    [[nodiscard]] ByteView view() const { return bytes_; }
    [[nodiscard]] SecretBytes take() { return std::move(bytes_); }

private:
    SecretBytes bytes_;
};

/// Reads views into bytes that must outlive them. Running out of bytes is a bad-input Error.
class ByteReader {
public:
    /// `what` names the object in errors, as in "the header". It must outlive the reader.
    ByteReader(ByteView bytes, std::string_view what) : rest_(bytes), what_(what) {}

    std::uint8_t u8() { return raw(1)[0]; }
    std::uint32_t u32() { return std::bit_cast<std::uint32_t>(array<4>()); }
    std::uint64_t u64() { return std::bit_cast<std::uint64_t>(array<8>()); }
    /// A count of items of at least `item_size` bytes each, so never more than could follow.
    std::size_t count(std::size_t item_size = 1);
    ByteView raw(std::size_t size);
    ByteView blob() { return raw(u32()); }
    std::string_view text() { return text_of(blob()); }
    ByteView rest() { return raw(rest_.size()); }

    template <std::size_t N>
    std::array<std::uint8_t, N> array() {
        std::array<std::uint8_t, N> bytes{};
        std::copy_n(raw(N).begin(), N, bytes.begin());
        return bytes;
    }

    [[nodiscard]] std::size_t remaining() const { return rest_.size(); }
    /// Refuses trailing bytes, which would give one object two encodings.
    void finish() const;

private:
    ByteView rest_;
    std::string_view what_;
};

} // namespace pkx
