#include "containers/pkx_file.hpp"

#include "containers/pkx_reader.hpp"
#include "core/spelling.hpp"
#include "formats/types/types.hpp"
#include "stream/signed_payload.hpp"

namespace pkx {
namespace {

class Writer final : public FileWriter {
public:
    Writer(const FileKey& key, std::string_view type, SecretBytes body, const Signatory* sender,
           Format spelling, Sink& out, Rng& rng)
        : sender_(sender), kind_{sender != nullptr ? sender->key.scheme().name() : ""},
          body_(std::move(body)), object_(type, kind_.name(), body_),
          envelope_(out, spelling, object_), rng_(rng) {
        const Digest context = kind_.context(object_.checksum);
        cipher_ = cobblestone::begin(key, context, rng, envelope_);
        if (sender != nullptr) binding_ = segment_binding(key, context, *cipher_);
    }

    void encrypt(Source& plaintext, Progress& progress) override {
        if (binding_) {
            encrypt_signed_payload(*cipher_, *binding_, *sender_, plaintext, envelope_, rng_,
                                   progress);
        } else {
            encrypt_payload(*cipher_, plaintext, envelope_, progress);
        }
        envelope_.finish();
    }

    void reencrypt(PayloadReader& old_payload, Progress& progress) override {
        if (binding_) return encrypt(*old_payload.plaintext(), progress);
        old_payload.reencrypt(*cipher_, envelope_, progress);
        envelope_.finish();
    }

private:
    const Signatory* sender_;
    PayloadKind kind_;
    SecretBytes body_;
    Object object_;
    EnvelopeWriter envelope_;
    Rng& rng_;
    std::unique_ptr<const cobblestone::Cipher> cipher_;
    std::optional<Hash> binding_;
};

PayloadKind payload_kind_of(const Object& ciphertext) {
    if (auto kind = PayloadKind::named(ciphertext.scheme)) return *kind;
    throw Error(Fault::bad_input, "its payload is of the unknown kind " + quote(ciphertext.scheme),
                "it may need a newer release of pkx");
}

class Reader final : public PkxReader {
public:
    explicit Reader(EnvelopeReader envelope)
        : PkxReader(head_of(envelope.object()), payload_kind_of(envelope.object())),
          envelope_(std::move(envelope)) {}

    [[nodiscard]] FileFormat format() const override {
        return {Container::pkx, envelope_.format().value_or(Format::binary)};
    }
    [[nodiscard]] bool has_other_text() const override { return envelope_.has_other_text(); }
    [[nodiscard]] std::uint64_t payload_offset() const override {
        return envelope_.payload_offset();
    }
    [[nodiscard]] std::unique_ptr<FileWriter> begin_revision(const Signatory* sender, Sink& out,
                                                             Rng& rng) const override {
        const Object& object = envelope_.object();
        return std::make_unique<Writer>(FileKey(file_key().first<FileKey::size>()),
                                        object.type->name, to_secret_bytes(object.body), sender,
                                        format().spelling, out, rng);
    }

private:
    static Head head_of(const Object& object) {
        if (object.type->name == ciphertext_type) return Header::decode(object.body);
        return Custody::decode(object.body);
    }

    [[nodiscard]] std::unique_ptr<PayloadReader> open_payload(ByteView file_key) override {
        return read_payload(file_key, kind(), envelope_.object().checksum, envelope_.payload());
    }

    EnvelopeReader envelope_;
};

} // namespace

bool is_ciphertext(const ObjectType& type) {
    return type.name == ciphertext_type || type.name == threshold_ciphertext_type;
}

std::unique_ptr<FileReader> read_pkx_file(EnvelopeReader envelope) {
    return std::make_unique<Reader>(std::move(envelope));
}

Digest payload_context(const Object& ciphertext) {
    return payload_kind_of(ciphertext).context(ciphertext.checksum);
}

std::unique_ptr<FileWriter> write_pkx_file(const RecipientList& recipients, std::uint32_t threshold,
                                           const Signatory* sender, Format spelling, Sink& out,
                                           Rng& rng) {
    if (threshold > 1) {
        auto [key, body] = Custody::deal(recipients, threshold, rng);
        return std::make_unique<Writer>(key, threshold_ciphertext_type, std::move(body), sender,
                                        spelling, out, rng);
    }
    const auto key = rng.draw<FileKey>();
    return std::make_unique<Writer>(key, ciphertext_type,
                                    recipients.wrap_for_pkx(key, rng).encode(), sender, spelling,
                                    out, rng);
}

} // namespace pkx
