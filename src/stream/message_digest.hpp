#pragma once

#include "core/hash.hpp"
#include "core/io.hpp"
#include "core/progress.hpp"

namespace pkx {

/// What a detached signature signs: Hash("message", the digest of each leaf), on all cores. The
/// last leaf is short, and may be empty.
[[nodiscard]] Digest message_digest(Source& message, Progress& progress = Progress::ignored());

} // namespace pkx
