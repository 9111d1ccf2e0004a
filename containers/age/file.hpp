// age's container, version 1 (c2sp.org/age).
#pragma once

#include "containers/container.hpp"

namespace pkx::age {

/// The one stanza of a file that has a passphrase.
constexpr std::string_view scrypt_type = "scrypt";

[[nodiscard]] std::unique_ptr<FileReader> read_file(Source& source, Format spelling, Rules rules);

/// For a binary file with a damaged header: it reads the stanzas that survive. Null if none does.
[[nodiscard]] std::unique_ptr<FileReader> read_wreck(PeekSource& source);

[[nodiscard]] std::unique_ptr<FileWriter>
write_file(const RecipientList& recipients, Format spelling, Rules rules, Sink& out, Rng& rng);

} // namespace pkx::age
