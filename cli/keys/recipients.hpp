// Whom a command encrypts to.
#pragma once

#include "cli/keys/key_files.hpp"
#include "stream/header.hpp"

namespace pkx::cli {

/// -r, -R and -p.
[[nodiscard]] std::vector<Option> recipient_options();

/// A new file's key and header, and the writer of what follows them.
class NewCiphertext {
public:
    NewCiphertext(FileKey key, const Header& header, Sink& out, Format format);

    [[nodiscard]] const FileKey& file_key() const { return file_key_; }
    [[nodiscard]] const Digest& context() const { return object_.checksum; }
    [[nodiscard]] EnvelopeWriter& payload() { return writer_; }

private:
    FileKey file_key_;
    SecretBytes header_;
    Object object_;
    EnvelopeWriter writer_;
};

class Recipients {
public:
    /// Loads the keys of -r and -R, and refuses a weak or self-weakening list. With no recipient
    /// option at all it takes the default key, and says so.
    Recipients(const Arguments& arguments, std::string_view passphrase_option);

    /// Asks for the passphrase, if there is to be one. Call it once the output has been accepted.
    void prepare();

    [[nodiscard]] bool includes(const Fingerprint& key) const;
    [[nodiscard]] bool has_passphrase() const { return wants_passphrase_; }

    [[nodiscard]] NewCiphertext begin(Sink& out, Format format, Rng& rng) const;

private:
    void add(const PublicKey& key, const std::string& name, const Arguments& arguments);
    void require_even_strength(const Arguments& arguments) const;

    std::vector<Encapsulator> keys_;
    PassphraseSource passphrases_;
    bool wants_passphrase_;
    std::optional<PassphraseKey> passphrase_;
};

} // namespace pkx::cli
