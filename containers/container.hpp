// A container is one FileReader and one FileWriter.
#pragma once

#include "containers/custody.hpp"
#include "formats/envelope.hpp"
#include "stream/payload.hpp"

namespace pkx {

struct Signatory;

/// In a damaged header, where no length can be trusted.
constexpr std::size_t longest_salvaged_stanza = 256 * KiB;

struct FileFormat {
    Container container = Container::pkx;
    Format spelling = Format::binary; ///< an age file has no JSON
};

/// A new file, written as far as its payload. One of its methods finishes it.
class FileWriter {
public:
    virtual ~FileWriter() = default;

    virtual void encrypt(Source& plaintext, Progress& progress) = 0;
    virtual void reencrypt(PayloadReader& old_payload, Progress& progress) = 0;
};

/// The first identity that `opens` accepts, or null. Those that may ask for something are tried
/// last. An identity's own Error, such as a wrong passphrase, counts only if no other is accepted.
/// Each has `stanzas` steps of the progress.
[[nodiscard]] const Identity*
find_identity(std::span<const std::unique_ptr<Identity>> identities, std::size_t stanzas,
              Progress& progress, const std::function<bool(const Identity&, Progress&)>& opens);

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
    /// Whether it is armor amid other text. That is certain once the payload is read.
    [[nodiscard]] virtual bool has_other_text() const { return false; }
    [[nodiscard]] virtual bool is_signed() const { return false; }
    /// Null unless it takes several holders to open. It keeps shares from one unlock to the next.
    [[nodiscard]] virtual Custody* custody() { return nullptr; }

    /// Has unlock go on past a header that is not authentic, and only note that.
    void forgive_header() { forgives_header_ = true; }
    [[nodiscard]] bool has_damaged_header() const { return has_damaged_header_; }

    /// Returns the identity that opens the file, having authenticated the header, or else null.
    [[nodiscard]] const Identity* unlock(std::span<const std::unique_ptr<Identity>> identities,
                                         Progress& progress = Progress::ignored());

    // These are for a file that is unlocked.
    [[nodiscard]] ByteView file_key() const { return file_key_; }
    [[nodiscard]] PayloadReader& payload() { return *payload_; }
    /// A file with the same stanzas and file key, and a fresh key for its payload.
    [[nodiscard]] virtual std::unique_ptr<FileWriter> begin_revision(const Signatory* sender,
                                                                     Sink& out, Rng& rng) const = 0;

protected:
    /// Throws, unless the header is forgiven.
    void report_damage(const Error& damage);

    /// In a forgiven header, a stanza that is malformed must not hide the others.
    template <class Stanza, class Unwrap>
    [[nodiscard]] std::optional<SecretBytes> try_stanzas(const std::vector<Stanza>& stanzas,
                                                         const Unwrap& unwrap_from) const {
        try {
            const auto key = unwrap_from(stanzas);
            return key ? std::optional(to_secret_bytes(key->view())) : std::nullopt;
        } catch (const Error& error) {
            if (!forgives_header_ || error.fault() != Fault::bad_input) throw;
        }
        if (stanzas.size() == 1) return std::nullopt;
        const auto middle = stanzas.begin() + std::ssize(stanzas) / 2;
        auto key = try_stanzas(std::vector(stanzas.begin(), middle), unwrap_from);
        return key ? key : try_stanzas(std::vector(middle, stanzas.end()), unwrap_from);
    }

private:
    [[nodiscard]] virtual std::optional<SecretBytes> unwrap(const Identity& identity,
                                                            Progress& progress) = 0;
    /// Checks the header against the key.
    [[nodiscard]] virtual std::unique_ptr<PayloadReader> open_payload(ByteView file_key) = 0;

    bool forgives_header_ = false;
    bool has_damaged_header_ = false;
    SecretBytes file_key_;
    std::unique_ptr<PayloadReader> payload_;
};

} // namespace pkx
