// What can be said of a file without a key.
#pragma once

#include "containers/container.hpp"
#include "formats/json.hpp"

namespace pkx {

/// Fills `facts` for any pkx object or age file. If it is an encrypted file, returns its reader.
[[nodiscard]] std::unique_ptr<FileReader> describe(PeekSource& source, Json& facts);

} // namespace pkx
