// Reading and writing an encrypted file, in either container.
#pragma once

#include "containers/container.hpp"

namespace pkx {

/// The source must outlive the reader.
[[nodiscard]] std::unique_ptr<FileReader> read_encrypted_file(PeekSource& source,
                                                              Rules rules = Rules::pkx);

/// The same for salvage: it forgives the header, and reads what survives of a binary one.
[[nodiscard]] std::unique_ptr<FileReader> read_damaged_file(PeekSource& source);

/// Everything about a new file but its content.
struct FilePlan {
    const RecipientList& recipients;
    FileFormat format;
    Rules rules = Rules::pkx;
    std::uint32_t threshold = 1; ///< how many holders it takes to open it
    const Signatory* sender = nullptr;

    void require_enough_holders() const;
    /// Refuses a plan that cannot be carried out, and asks now for any passphrase, which writing a
    /// file otherwise would.
    void prepare() const;
};

void encrypt_file(const FilePlan& plan, Source& plaintext, Sink& out, Rng& rng,
                  Progress& progress = Progress::ignored());

/// Writes the plaintext of an unlocked file under a new key.
void reencrypt_file(const FilePlan& plan, FileReader& old_file, Sink& out, Rng& rng,
                    Progress& progress = Progress::ignored());

/// Whether it starts with the header of one, in any spelling.
[[nodiscard]] bool seems_encrypted(PeekSource& source);

/// ".pkx" or ".age".
[[nodiscard]] std::string_view suffix_of(Container container);
/// The name without either suffix, if it has one.
[[nodiscard]] std::optional<std::string> without_suffix(const std::string& name);

} // namespace pkx
