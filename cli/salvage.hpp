// decrypt --salvage.
#pragma once

#include "cli/io/output.hpp"
#include "cli/opener.hpp"

namespace pkx::cli {

/// Writes and commits whatever authenticates, unless `out` is null. If the file is damaged, it then
/// lists what was lost, and throws.
void salvage(const Opener& opener, Input& input, Output* out);

} // namespace pkx::cli
