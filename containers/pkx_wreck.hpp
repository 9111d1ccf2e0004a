// A binary pkx file whose header is damaged anywhere: in a stanza, a length, its magic or its
// checksum.
#pragma once

#include "containers/container.hpp"

namespace pkx {

/// Reads the stanzas that survive, and trusts no length. Null if there are none.
[[nodiscard]] std::unique_ptr<FileReader> read_pkx_wreck(PeekSource& source);

} // namespace pkx
