#include "formats/envelope.hpp"

#include "core/ct.hpp"
#include "core/spelling.hpp"
#include "formats/foreign.hpp"
#include "formats/frame.hpp"
#include "formats/json.hpp"
#include "formats/key_line.hpp"
#include "formats/text.hpp"
#include "formats/types/types.hpp"
#include "schemes/keys.hpp"
#include "stream/payload.hpp"

namespace pkx {
namespace {

constexpr std::array<std::string_view, 3> format_names{"binary", "json", "armor"};
constexpr std::size_t detection_size = 4 * KiB;
constexpr std::size_t json_piece_size = 3 * 64 * KiB;
constexpr std::size_t most_json_payload_bytes = payload_size(most_json_plaintext_bytes);
/// Room for the largest payload and header in base64, however they are indented.
constexpr std::size_t most_json_bytes = 112 * MiB;

/// Bytes already taken from a source, then the rest of it.
class Resumed final : public Source {
public:
    Resumed(ByteView taken, Source& rest) : taken_(taken), front_(taken_.view()), rest_(rest) {}

    std::size_t read(MutableByteView out) override {
        const std::size_t size = front_.read(out);
        return size == out.size() ? size : size + rest_.read(out.subspan(size));
    }
    [[nodiscard]] std::optional<std::uint64_t> size_hint() const override {
        const auto size = rest_.size_hint();
        return size ? std::optional(*size + *front_.size_hint()) : std::nullopt;
    }

private:
    Buffer taken_;
    MemorySource front_;
    Source& rest_;
};

std::string_view skip_to_content(std::string_view text) {
    text = without_byte_order_mark(text);
    return text.substr(std::min(text.find_first_not_of(white_space), text.size()));
}

Error wrong_type(const ObjectType& found, const ObjectType& wanted) {
    std::string remedy = "check the order of the arguments; 'pkx inspect' says what a file is";
    if (found.name == public_key_type && wanted.is_secret) {
        remedy = "give the secret half of the pair, usually NAME.key";
    } else if (found.is_secret && wanted.name == public_key_type) {
        remedy = "give the public half, usually NAME.pub; 'pkx pubkey' prints it";
    }
    const bool swapped_keys = found.name.ends_with("-key") && wanted.name.ends_with("-key");
    return {swapped_keys ? Fault::usage : Fault::bad_input,
            "it is " + found.noun() + ", where " + wanted.noun() + " is needed", remedy};
}

} // namespace

std::string_view name_of(Format format) {
    return format_names.at(static_cast<std::size_t>(format));
}

Format format_named(std::string_view name) {
    const auto* found = std::ranges::find(format_names, name);
    if (found == format_names.end()) {
        throw Error(Fault::usage, "unknown format " + quote(name), "use binary, json or armor");
    }
    return static_cast<Format>(found - format_names.begin());
}

Error too_large_for_json() {
    return {Fault::bad_input, "the data is past the limit of 64 MiB for the JSON format",
            "use the binary or the armor format, which have no limit"};
}

EnvelopeReader::EnvelopeReader(Source& source, std::initializer_list<std::string_view> types)
    : rest_(&source) {
    const ObjectType* wanted = std::empty(types) ? nullptr : find_object_type(*types.begin());
    std::array<std::uint8_t, frame_magic.size()> magic{};
    const std::size_t size = source.read(magic);
    if (magic == frame_magic) {
        stored_ = read_frame(source);
    } else {
        const bool is_key = wanted != nullptr && wanted->name.ends_with("-key");
        read_text(ByteView(magic).first(size), is_key ? most_key_file_bytes : most_json_bytes);
    }

    const ObjectType& type = *stored_.type;
    object_.emplace(type.name, stored_.scheme, stored_.body.view());
    // The checksum is stored in the clear.
    if (!ct::declassify(ct::equal(object_->checksum, stored_.checksum))) {
        throw damaged(std::string(type.has_payload ? "the header" : "it") +
                      " is damaged before offset " + std::to_string(payload_offset()) +
                      ": the checksum does not match");
    }
    if (std::array<std::uint8_t, 1> extra{}; !type.has_payload && rest_->read(extra) != 0) {
        throw damaged("it has extra bytes at offset " + std::to_string(payload_offset()));
    }
    if (wanted != nullptr && std::ranges::find(types, type.name) == types.end()) {
        throw wrong_type(type, *wanted);
    }
}

template <class Layer, class... Arguments>
void EnvelopeReader::add_layer(Arguments&&... arguments) {
    layers_.push_back(std::make_unique<Layer>(std::forward<Arguments>(arguments)...));
    rest_ = layers_.back().get();
}

void EnvelopeReader::read_text(ByteView first_bytes, std::size_t limit) {
    SecretBytes taken(detection_size);
    taken.resize(Resumed(first_bytes, *rest_).read(taken));
    const std::string_view start = skip_to_content(text_of(taken));
    add_layer<Resumed>(bytes_of(start), *rest_);
    if (start.starts_with(armor_start)) return read_armor(armor_type(start));
    if (!start.starts_with('{') && !start.starts_with(key_line_start)) {
        throw not_a_pkx_object(start);
    }

    const std::optional<Buffer> whole = read_all(*rest_, limit);
    if (!whole) {
        if (limit == most_json_bytes) throw too_large_for_json();
        throw Error(Fault::bad_input, "it is past the limit of 64 MiB for a key file",
                    "check that this is the file you meant");
    }
    const std::string_view text = trim(text_of(whole->view()));
    if (start.starts_with('{')) {
        JsonObject json = read_json_object(text);
        if (json.payload.size() > most_json_payload_bytes) throw too_large_for_json();
        stored_ = std::move(json.object);
        json_payload_ = std::move(json.payload);
        format_ = Format::json;
    } else {
        if (text.find("\npkx1") != std::string_view::npos) throw not_a_pkx_object(text);
        stored_ = read_key_line(text);
        format_ = std::nullopt;
    }
    add_layer<MemorySource>(json_payload_.view());
}

void EnvelopeReader::read_armor(const ObjectType* type) {
    if (type == nullptr) throw unknown_object_type();
    add_layer<ArmorSource>(*rest_, *type);
    std::array<std::uint8_t, frame_magic.size()> magic{};
    rest_->read(magic);
    if (magic != frame_magic) throw damaged("the armor is damaged at offset 0");
    stored_ = read_frame(*rest_);
    if (stored_.type != type) throw damaged("the armor's BEGIN line names another type of object");
    format_ = Format::armor;
}

std::uint64_t EnvelopeReader::payload_offset() const {
    return frame_size(*object_);
}

EnvelopeWriter::EnvelopeWriter(Sink& out, Format format, Object object)
    : out_(out), format_(format), object_(std::move(object)) {
    if (format == Format::armor) armor_.emplace(out, *object_.type);
    if (format != Format::json) write_frame(object_, *this);
}

void EnvelopeWriter::write(ByteView payload) {
    if (format_ == Format::binary) return out_.write(payload);
    if (format_ == Format::armor) return armor_->write(payload);
    if (json_size_ + payload.size() > most_json_payload_bytes) throw too_large_for_json();
    for (MemorySource from(payload); from.size_hint() != 0;) {
        const std::size_t used = json_size_ % json_piece_size;
        if (used == 0) json_pieces_.emplace_back(json_piece_size);
        json_size_ += from.read(json_pieces_.back().mutable_view().subspan(used));
    }
}

void EnvelopeWriter::finish() {
    if (armor_) armor_->finish();
    if (format_ != Format::json) return;
    if (Base64::encoded_size(object_.body.size() + json_size_) + 4 * MiB > most_json_bytes) {
        throw too_large_for_json();
    }
    if (const std::size_t used = json_size_ % json_piece_size; used != 0) {
        json_pieces_.back().drop_unused(used);
    }
    write_json_object(object_, json_pieces_, out_);
}

void write_object(Sink& out, Format format, const Object& object) {
    EnvelopeWriter(out, format, object).finish();
}

bool holds_secret(Source& file) {
    // Sorted JSON names its type last, so far more is searched than any secret key takes.
    Buffer start(std::min<std::uint64_t>(file.size_hint().value_or(MiB), 256 * KiB));
    const std::size_t size = file.read(start.mutable_view());
    // Without its zero bytes, ASCII in UTF-16 reads as ASCII.
    std::string text(text_of(start.view().first(size)));
    if (const ObjectType* type = frame_type(bytes_of(text))) return type->is_secret;
    std::erase(text, '\0');
    const std::string_view content = trim(text, " \t\r\n\xef\xbb\xbf\xff\xfe");
    if (const ObjectType* type = armor_type(content)) return type->is_secret;
    const auto has = [&](std::string_view word) {
        return content.find('"' + std::string(word) + '"') != std::string_view::npos;
    };
    return content.starts_with('{') && has("pkx") &&
           std::ranges::any_of(object_types(), [&](const ObjectType& type) {
               return type.is_secret && has(type.name);
           });
}

} // namespace pkx
