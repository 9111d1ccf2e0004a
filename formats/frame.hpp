// The canonical binary spelling.
#pragma once

#include "core/io.hpp"
#include "formats/object.hpp"

namespace pkx {

/// As in PNG, the high bit and the line ends show up a transfer that treated the file as text.
constexpr std::array<std::uint8_t, 8> frame_magic{0x89, 'p', 'k', 'x', '\r', '\n', 0x1a, '\n'};

/// How many bytes write_frame writes, which is where a payload starts.
[[nodiscard]] std::uint64_t frame_size(const Object& object);
void write_frame(const Object& object, Sink& sink);

/// Reads what follows the magic.
[[nodiscard]] StoredObject read_frame(Source& source);

/// The type named by the first bytes of a frame, or null.
[[nodiscard]] const ObjectType* frame_type(ByteView start);

} // namespace pkx
