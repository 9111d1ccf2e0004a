// Byte strings that hold nothing secret, and views of any bytes.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pkx {

// Every integer in every format is little-endian, so arrays of words are their own encoding.
static_assert(std::endian::native == std::endian::little);

using Bytes = std::vector<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;
using MutableByteView = std::span<std::uint8_t>;

constexpr std::size_t KiB = 1024;
constexpr std::size_t MiB = 1024 * KiB;

constexpr std::size_t divide_rounding_up(std::size_t a, std::size_t b) {
    return (a + b - 1) / b;
}

/// The memory of a contiguous range of words or characters.
template <class Range>
ByteView bytes_of(const Range& range) {
    return {reinterpret_cast<const std::uint8_t*>(std::data(range)),
            std::size(range) * sizeof(*std::data(range))};
}

template <class Range>
MutableByteView mutable_bytes_of(Range& range) {
    return {reinterpret_cast<std::uint8_t*>(std::data(range)),
            std::size(range) * sizeof(*std::data(range))};
}

inline std::string_view text_of(ByteView bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline Bytes to_bytes(ByteView bytes) {
    return {bytes.begin(), bytes.end()};
}

/// To the start of `to`. GCC 12 turns std::ranges::copy, and insert under another allocator, into
/// a loop over single bytes; this is a memmove.
inline void copy_bytes(ByteView from, MutableByteView to) {
    std::copy(from.begin(), from.end(), to.begin());
}

template <class Container>
void append(Container& to, ByteView bytes) {
    to.resize(to.size() + bytes.size());
    copy_bytes(bytes, MutableByteView(to).last(bytes.size()));
}

[[nodiscard]] std::string to_hex(ByteView bytes);

} // namespace pkx
