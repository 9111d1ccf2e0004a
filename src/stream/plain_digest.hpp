// Plain SHA-2 of a stream, for other programs' formats. One core hashes while another reads.
#pragma once

#include "core/io.hpp"
#include "core/progress.hpp"
#include "core/sha2.hpp"

namespace pkx {

[[nodiscard]] Bytes plain_digest(Sha2::Width width, Source& message, Progress& progress);

} // namespace pkx
