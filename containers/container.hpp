// A container is one FileReader and one FileWriter.
#pragma once

#include "containers/recipient_list.hpp"
#include "formats/envelope.hpp"
#include "stream/payload.hpp"

namespace pkx {

struct FileFormat {
    Container container = Container::pkx;
    Format spelling = Format::binary; ///< an age file has no JSON
};

/// An encrypted file, read as far as its payload.
class FileReader {
public:
    virtual ~FileReader() = default;

    [[nodiscard]] virtual FileFormat format() const = 0;
    /// Each stanza's scheme or type, as the file names it.
    [[nodiscard]] virtual std::vector<std::string> stanza_kinds() const = 0;
    [[nodiscard]] virtual bool has_passphrase() const = 0;
    /// In the binary spelling.
    [[nodiscard]] virtual std::uint64_t payload_offset() const = 0;

    /// Returns the first identity that opens the file, having authenticated the header, or else
    /// null. An identity's own Error, such as a wrong passphrase, counts only if no other opens it.
    [[nodiscard]] const Identity* unlock(std::span<const std::unique_ptr<Identity>> identities,
                                         Progress& progress = Progress::ignored());

    // These are for a file that is unlocked.
    [[nodiscard]] ByteView file_key() const { return file_key_; }
    [[nodiscard]] PayloadReader& payload() { return *payload_; }

private:
    [[nodiscard]] virtual std::optional<SecretBytes> unwrap(const Identity& identity,
                                                            Progress& progress) const = 0;
    /// Checks the header against the key.
    [[nodiscard]] virtual PayloadReader open_payload(ByteView file_key) = 0;

    SecretBytes file_key_;
    std::unique_ptr<PayloadReader> payload_;
};

/// A new file, with a fresh key, written as far as its payload.
class FileWriter {
public:
    virtual ~FileWriter() = default;

    [[nodiscard]] virtual const PayloadCipher& cipher() const = 0;
    [[nodiscard]] virtual Sink& payload() = 0;
    virtual void finish() = 0;
};

} // namespace pkx
