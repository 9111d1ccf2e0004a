// The header of a pkx file: one stanza for each recipient, which wraps the file key.
#pragma once

#include "core/codec.hpp"
#include "core/error.hpp"

namespace pkx {

constexpr std::size_t most_recipients = 1024;
constexpr std::size_t most_header_bytes = 16 * MiB;

/// The file key under one shared key, and what its recipient needs to work that key out.
struct Wrap {
    Bytes encapsulation; ///< a KEM ciphertext, or a passphrase's parameters
    Bytes wrapped_key;
};

/// It names its scheme, but no key. Any one of its wraps is enough.
struct Stanza {
    std::string scheme;
    std::vector<Wrap> wraps;
};

void write_wraps(const std::vector<Wrap>& wraps, ByteWriter& writer);
[[nodiscard]] std::vector<Wrap> read_wraps(ByteReader& reader);

struct Header {
    /// Stanzas of unknown schemes are kept, and no scheme is instantiated.
    [[nodiscard]] static Header read(ByteReader& reader);
    /// The same, from bytes that hold nothing else.
    [[nodiscard]] static Header decode(ByteView bytes);

    [[nodiscard]] SecretBytes encode() const;
    [[nodiscard]] std::vector<const Stanza*> stanzas_of(std::string_view scheme) const;

    std::vector<Stanza> stanzas;
};

[[nodiscard]] Error too_many_recipients();
/// For a kind of recipient that allows fewer than a header could hold.
[[nodiscard]] Error too_many_recipients(std::size_t limit, const std::string& kind);
[[nodiscard]] Error header_too_large();

} // namespace pkx
