#pragma once

#include "cli/keys/keyring.hpp"
#include "formats/types/types.hpp"
#include "stream/payload.hpp"

namespace pkx::cli {

/// An encrypted file, read as far as its payload.
class Ciphertext {
public:
    explicit Ciphertext(Source& source) : Ciphertext(EnvelopeReader(source, {ciphertext_type})) {}
    explicit Ciphertext(EnvelopeReader reader);

    [[nodiscard]] Format format() const { return reader_.format().value_or(Format::binary); }
    [[nodiscard]] const Header& header() const { return header_; }
    [[nodiscard]] PayloadReader payload(const FileKey& key);

private:
    EnvelopeReader reader_;
    Header header_;
};

} // namespace pkx::cli
