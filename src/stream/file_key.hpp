#pragma once

#include "core/secret.hpp"

namespace pkx {

/// The random key of one file. Each recipient's stanza wraps it, and it keys the payload.
using FileKey = Secret<struct FileKeyRole>;

} // namespace pkx
