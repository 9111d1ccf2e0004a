// pkx's own container: a ciphertext object, whose checksum gives its payload's context.
#pragma once

#include "containers/container.hpp"

namespace pkx {

[[nodiscard]] bool is_ciphertext(const ObjectType& type);

/// From a reader that holds a ciphertext.
[[nodiscard]] std::unique_ptr<FileReader> read_pkx_file(EnvelopeReader envelope);
/// What another implementation of Cobblestone needs, beside the file key.
[[nodiscard]] Digest payload_context(const Object& ciphertext);

/// Any `threshold` of the recipients open it.
[[nodiscard]] std::unique_ptr<FileWriter> write_pkx_file(const RecipientList& recipients,
                                                         std::uint32_t threshold,
                                                         const Signatory* sender, Format spelling,
                                                         Sink& out, Rng& rng);

} // namespace pkx
