#include "formats/envelope.hpp"

#include "core/ct.hpp"
#include "core/spelling.hpp"
#include "core/topic.hpp"
#include "formats/frame.hpp"
#include "formats/json.hpp"
#include "formats/key_line.hpp"
#include "formats/key_list.hpp"
#include "formats/mail.hpp"
#include "formats/text.hpp"
#include "formats/types/types.hpp"
#include "schemes/keys.hpp"
#include "stream/cobblestone.hpp"

namespace pkx {
namespace {

constexpr std::array<std::string_view, 3> format_names{"binary", "json", "armor"};
constexpr std::size_t longest_begin_line = 64;
constexpr std::size_t json_piece_size = 3 * 64 * KiB;
constexpr std::size_t most_json_payload_bytes =
    cobblestone::payload_size(most_json_plaintext_bytes);
/// Room for the largest payload and header in base64, however they are indented.
constexpr std::size_t most_json_bytes = 112 * MiB;

std::string_view only_key_line(std::string_view text) {
    std::string_view found;
    for_each_line(text, [&](std::string_view line) {
        line = trim(line.substr(0, line.find('#')));
        if (line.empty() || std::exchange(found, line).empty()) return;
        throw Error(Fault::bad_input, "it is a list, or the key is broken across lines",
                    "give one key, on one line");
    });
    return found;
}

Error wrong_type(const ObjectType& found, const ObjectType& wanted) {
    std::string remedy = "check the order of the arguments";
    Topic topic = Topic::file_kind;
    if (found.name == public_key_type && wanted.is_secret) {
        remedy = "give the secret half of the pair, usually NAME.key";
        topic = Topic::none;
    } else if (found.is_secret && wanted.name == public_key_type) {
        remedy = "give the public half, usually NAME.pub";
        topic = Topic::public_half;
    }
    const bool swapped_keys = found.name.ends_with("-key") && wanted.name.ends_with("-key");
    return {swapped_keys ? Fault::usage : Fault::bad_input,
            "it is " + found.noun() + ", where " + wanted.noun() + " is needed", remedy, topic};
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
    auto& start = add_layer<PeekSource>(source);
    const FileKind kind = recognise(start);
    if (kind == FileKind::frame) {
        start.skip(frame_magic.size());
        stored_ = read_frame(start);
    } else if (kind == FileKind::armor) {
        const std::size_t begin = find_armor(start).value_or(0);
        read_armor(armor_type(start.peek(begin + longest_begin_line).substr(begin)));
    } else if (kind == FileKind::json || kind == FileKind::key_line) {
        const bool is_key = wanted != nullptr && wanted->name.ends_with("-key");
        read_whole_text(kind, is_key ? most_key_file_bytes : most_json_bytes);
    } else {
        throw wrong_kind(start, wanted != nullptr ? wanted->noun() + " of pkx's" : "a pkx object");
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
Layer& EnvelopeReader::add_layer(Arguments&&... arguments) {
    layers_.push_back(std::make_unique<Layer>(std::forward<Arguments>(arguments)...));
    rest_ = layers_.back().get();
    return static_cast<Layer&>(*rest_);
}

void EnvelopeReader::read_whole_text(FileKind kind, std::size_t limit) {
    const std::optional<Buffer> whole = read_all(*rest_, limit);
    if (!whole) {
        if (limit == most_json_bytes) throw too_large_for_json();
        throw Error(Fault::bad_input, "it is past the limit of 64 MiB for a key file",
                    "check that this is the file you meant");
    }
    const std::string_view text = trim(text_of(whole->view()));
    if (kind == FileKind::json) {
        if (limit == most_key_file_bytes && holds_several_keys(text)) {
            throw Error(Fault::bad_input, "it holds several keys, where one is needed",
                        "give a file with only the one key");
        }
        JsonObject json = read_json_object(text);
        if (json.payload.size() > most_json_payload_bytes) throw too_large_for_json();
        stored_ = std::move(json.object);
        json_payload_ = std::move(json.payload);
        format_ = Format::json;
    } else {
        stored_ = read_key_line(only_key_line(text));
        format_ = std::nullopt;
    }
    add_layer<MemorySource>(json_payload_.view());
}

void EnvelopeReader::read_armor(const ObjectType* type) {
    if (type == nullptr) throw unknown_object_type();
    armor_ = &add_layer<ArmorSource>(*rest_, armor_label(*type));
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
    if (format == Format::armor) armor_.emplace(out, armor_label(*object_.type));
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

} // namespace pkx
