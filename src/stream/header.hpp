// The recipients of a file: one stanza each, which wraps the file key and names no key.
#pragma once

#include "core/error.hpp"
#include "stream/file_key.hpp"
#include "stream/passphrase.hpp"

namespace pkx {

constexpr std::size_t most_recipients = 1024;
constexpr std::size_t most_header_bytes = 16 * MiB;

struct Wrap {
    Bytes encapsulation; ///< a KEM ciphertext, or a passphrase's parameters
    Bytes wrapped_key;
};

struct Stanza {
    std::string scheme;
    std::vector<Wrap> wraps; ///< as many as the scheme's `encapsulations`
};

class Header {
public:
    /// Refuses too many recipients, or too large a header, before it does any work.
    Header(const FileKey& file_key, std::span<const Encapsulator> recipients, Rng& rng,
           const PassphraseKey* passphrase = nullptr);
    /// Stanzas of unknown schemes are kept, and no scheme is instantiated.
    explicit Header(ByteReader& reader);
    /// The same, from bytes that hold nothing else.
    [[nodiscard]] static Header decode(ByteView bytes);

    [[nodiscard]] SecretBytes encode() const;
    [[nodiscard]] const std::vector<Stanza>& stanzas() const { return stanzas_; }
    [[nodiscard]] bool has_scheme(std::string_view scheme) const;
    /// Set if there is a passphrase stanza.
    [[nodiscard]] std::optional<Argon2Parameters> passphrase_parameters() const;

    /// The file key in the first stanza that opens, if any does.
    [[nodiscard]] std::optional<FileKey> unwrap(const Decapsulator& key) const;
    [[nodiscard]] std::optional<FileKey> unwrap(const PassphraseKey& key) const;

private:
    [[nodiscard]] std::vector<const Stanza*> stanzas_of(std::string_view scheme) const;

    std::vector<Stanza> stanzas_;
};

/// The Error for a list of more than most_recipients.
[[nodiscard]] Error too_many_recipients();

} // namespace pkx
