// No fuzzer gets past a checksum, so those of bodies take a binary frame and ignore its checksum.
#pragma once

#include "formats/frame.hpp"

namespace pkx::fuzz {

/// Leaves the source at the payload.
inline StoredObject unchecked_frame(Source& source) {
    std::array<std::uint8_t, frame_magic.size()> magic{};
    source.read(magic);
    return read_frame(source);
}

} // namespace pkx::fuzz
