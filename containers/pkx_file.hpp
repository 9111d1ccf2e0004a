// pkx's own container: a ciphertext object, whose checksum is its payload's context.
#pragma once

#include "containers/container.hpp"

namespace pkx {

/// From a reader that holds a ciphertext.
[[nodiscard]] std::unique_ptr<FileReader> read_pkx_file(EnvelopeReader envelope);

[[nodiscard]] std::unique_ptr<FileWriter> write_pkx_file(const RecipientList& recipients,
                                                         Format spelling, Sink& out, Rng& rng);

} // namespace pkx
