// Reading and writing an object in any spelling.
#pragma once

#include "formats/armor.hpp"
#include "formats/kind.hpp"

#include <memory>

namespace pkx {

enum class Format { binary, json, armor };

[[nodiscard]] std::string_view name_of(Format format);
/// A usage Error for an unknown name.
[[nodiscard]] Format format_named(std::string_view name);

/// JSON is held in memory, so its payload is limited; binary and armor stream.
constexpr std::size_t most_json_plaintext_bytes = 64 * MiB;
[[nodiscard]] Error too_large_for_json();

/// Detects the spelling, reads up to the payload and verifies the checksum.
class EnvelopeReader {
public:
    /// With `types` given, an object of any other type is refused, by name.
    explicit EnvelopeReader(Source& source, std::initializer_list<std::string_view> types = {});

    [[nodiscard]] const Object& object() const { return *object_; }
    /// Empty for a one-line public key.
    [[nodiscard]] std::optional<Format> format() const { return format_; }
    /// As ArmorSource has it.
    [[nodiscard]] bool has_other_text() const {
        return armor_ != nullptr && armor_->has_other_text();
    }
    /// Hands over what object().body views.
    [[nodiscard]] Buffer take_body() { return std::move(stored_.body); }

    [[nodiscard]] Source& payload() { return *rest_; }
    /// In the binary spelling.
    [[nodiscard]] std::uint64_t payload_offset() const;

private:
    void read_armor(const ObjectType* type);
    void read_whole_text(FileKind kind, std::size_t limit);
    template <class Layer, class... Arguments>
    Layer& add_layer(Arguments&&... arguments);

    Source* rest_;
    const ArmorSource* armor_ = nullptr; // among the layers
    std::vector<std::unique_ptr<Source>> layers_;
    Buffer json_payload_;
    StoredObject stored_;
    std::optional<Object> object_;
    std::optional<Format> format_ = Format::binary;
};

/// Writes an object, and is the sink for its payload. The object's body must outlive it.
class EnvelopeWriter final : public Sink {
public:
    EnvelopeWriter(Sink& out, Format format, Object object);

    void write(ByteView payload) override;
    void finish();

private:
    Sink& out_;
    Format format_;
    Object object_;
    std::optional<ArmorSink> armor_;
    std::vector<Buffer> json_pieces_; // held back, so that a refusal writes nothing
    std::size_t json_size_ = 0;
};

/// For a type without a payload.
void write_object(Sink& out, Format format, const Object& object);

} // namespace pkx
