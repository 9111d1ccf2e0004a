// Plain SHA-2 of a stream, for other programs' formats. One core hashes while another reads.
#pragma once

#include "core/io.hpp"
#include "core/progress.hpp"

namespace pkx {

[[nodiscard]] Bytes sha256_of(Source& message, Progress& progress);
[[nodiscard]] Bytes sha512_of(Source& message, Progress& progress);

} // namespace pkx
