// Reading and writing an encrypted file, in either container.
#pragma once

#include "containers/container.hpp"

namespace pkx {

/// The source must outlive the reader.
[[nodiscard]] std::unique_ptr<FileReader> read_encrypted_file(PeekSource& source,
                                                              Rules rules = Rules::pkx);

/// Everything about a new file but its content.
struct FilePlan {
    const RecipientList& recipients;
    FileFormat format;
    Rules rules = Rules::pkx;

    /// Asks now for any passphrase, which writing a file otherwise would.
    void prepare() const { recipients.prepare(format.container); }
};

void encrypt_file(const FilePlan& plan, Source& plaintext, Sink& out, Rng& rng,
                  Progress& progress = Progress::ignored());

/// Writes the plaintext of an unlocked file under a new key.
void reencrypt_file(const FilePlan& plan, FileReader& old_file, Sink& out, Rng& rng,
                    Progress& progress = Progress::ignored());

/// ".pkx" or ".age".
[[nodiscard]] std::string_view suffix_of(Container container);
/// The name without either suffix, if it has one.
[[nodiscard]] std::optional<std::string> without_suffix(const std::string& name);

} // namespace pkx
