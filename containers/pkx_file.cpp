#include "containers/pkx_file.hpp"

#include "core/spelling.hpp"
#include "formats/types/types.hpp"
#include "stream/cobblestone.hpp"
#include "stream/passphrase.hpp"

namespace pkx {
namespace {

class Reader final : public FileReader {
public:
    explicit Reader(EnvelopeReader envelope)
        : envelope_(std::move(envelope)), header_(Header::decode(envelope_.object().body)) {
        if (envelope_.object().scheme != cobblestone::scheme_name) {
            throw Error(Fault::bad_input,
                        "its payload is of the unknown kind " + quote(envelope_.object().scheme),
                        "it may need a newer release of pkx");
        }
    }

    [[nodiscard]] FileFormat format() const override {
        return {Container::pkx, envelope_.format().value_or(Format::binary)};
    }
    [[nodiscard]] std::vector<std::string> stanza_kinds() const override {
        std::vector<std::string> kinds(header_.stanzas.size());
        std::ranges::transform(header_.stanzas, kinds.begin(), &Stanza::scheme);
        return kinds;
    }
    [[nodiscard]] bool has_passphrase() const override {
        return !header_.stanzas_of(passphrase_scheme).empty();
    }
    [[nodiscard]] std::uint64_t payload_offset() const override {
        return envelope_.payload_offset();
    }

private:
    [[nodiscard]] std::optional<SecretBytes> unwrap(const Identity& identity,
                                                    Progress& progress) const override {
        const auto key = identity.unwrap_pkx(header_, progress);
        return key ? std::optional(to_secret_bytes(key->view())) : std::nullopt;
    }
    [[nodiscard]] PayloadReader open_payload(ByteView file_key) override {
        return cobblestone::open(FileKey(file_key.first<FileKey::size>()),
                                 envelope_.object().checksum, envelope_.payload(),
                                 payload_offset());
    }

    EnvelopeReader envelope_;
    Header header_;
};

class Writer final : public FileWriter {
public:
    Writer(const FileKey& key, const RecipientList& recipients, Format spelling, Sink& out,
           Rng& rng)
        : header_(recipients.wrap_for_pkx(key, rng).encode()),
          object_(ciphertext_type, cobblestone::scheme_name, header_),
          envelope_(out, spelling, object_),
          cipher_(cobblestone::begin(key, object_.checksum, rng, envelope_)) {}

    [[nodiscard]] const PayloadCipher& cipher() const override { return *cipher_; }
    [[nodiscard]] Sink& payload() override { return envelope_; }
    void finish() override { envelope_.finish(); }

private:
    SecretBytes header_;
    Object object_;
    EnvelopeWriter envelope_;
    std::unique_ptr<const PayloadCipher> cipher_;
};

} // namespace

std::unique_ptr<FileReader> read_pkx_file(EnvelopeReader envelope) {
    return std::make_unique<Reader>(std::move(envelope));
}

std::unique_ptr<FileWriter> write_pkx_file(const RecipientList& recipients, Format spelling,
                                           Sink& out, Rng& rng) {
    return std::make_unique<Writer>(rng.draw<FileKey>(), recipients, spelling, out, rng);
}

} // namespace pkx
