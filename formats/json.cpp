#include "formats/json.hpp"

#include "core/codec.hpp"
#include "core/spelling.hpp"
#include "formats/base64.hpp"
#include "formats/json_parser.hpp"

#include <nlohmann/json.hpp>
#include <sodium.h>

namespace pkx {
namespace {

using Kind = Field::Kind;

void require_short_scheme_name(std::string_view scheme) {
    if (scheme.size() > most_scheme_name_bytes) throw past_json_limit("4 KiB for a scheme name");
}

/// No secret is nearly this long, so none meets the variable-time decoder.
bool is_bulk(std::string_view name, std::size_t letters) {
    return name == "payload" || letters > MiB;
}

/// How base64 fields come out: in full, or only as their size.
enum class Detail { full, sizes };

class FieldDecoder {
public:
    FieldDecoder(const Object& object, Detail detail)
        : reader_(object.body, "the object"), base64_{object.type->is_secret}, detail_(detail) {}

    Json body(const std::vector<Field>& fields) {
        Json result = record(fields);
        reader_.finish();
        return result;
    }

private:
    Json record(const std::vector<Field>& fields) {
        if (++records_ > most_json_records) throw past_json_limit("16,384 records");
        Json result = Json::object();
        for (const Field& field : fields) {
            const bool is_base64 = field.kind == Kind::blob || field.kind == Kind::rest;
            const bool sized = is_base64 && detail_ == Detail::sizes;
            result[std::string(field.name) + (sized ? "_bytes" : "")] = value(field);
        }
        return result;
    }

    Json value(const Field& field) {
        switch (field.kind) {
        case Kind::u32:
            return reader_.u32();
        case Kind::u64:
            return number(reader_.u64());
        case Kind::text:
            return reader_.text();
        case Kind::digest:
            return to_hex(reader_.raw(sizeof(Digest)));
        case Kind::blob:
            return bytes(reader_.blob());
        case Kind::rest:
            return bytes(reader_.rest());
        case Kind::list:
            break;
        }
        Json items = Json::array();
        for (std::size_t left = reader_.count(); left > 0; --left) {
            items.push_back(record(field.items));
        }
        return items;
    }

    [[nodiscard]] Json number(std::uint64_t value) const {
        if (detail_ == Detail::full && value > largest_exact_number) {
            throw past_json_limit("2^53 for a number");
        }
        return value;
    }

    [[nodiscard]] Json bytes(ByteView view) const {
        return detail_ == Detail::sizes ? Json(view.size()) : Json(base64_.encode(view));
    }

    ByteReader reader_;
    Base64 base64_;
    Detail detail_;
    std::size_t records_ = 0;
};

/// One named member of a JSON object, read as the kind that it should be.
class Member {
public:
    Member(const Json& record, std::string_view name) : name_(name) {
        const auto found = record.find(std::string(name));
        if (found == record.end()) throw damaged("the JSON has no field " + quote(name));
        value_ = &*found;
    }

    [[nodiscard]] std::uint64_t number(std::uint64_t largest) const {
        require(value_->is_number_unsigned() && value_->get<std::uint64_t>() <= largest);
        return value_->get<std::uint64_t>();
    }
    [[nodiscard]] std::string_view text() const {
        require(value_->is_string());
        return value_->get_ref<const std::string&>();
    }
    [[nodiscard]] Digest digest() const {
        Digest result{};
        require(text().size() == 2 * result.size() &&
                sodium_hex2bin(result.data(), result.size(), text().data(), text().size(), nullptr,
                               nullptr, nullptr) == 0);
        return result;
    }
    [[nodiscard]] Buffer bytes(Base64 base64, BulkMembers& bulk) const {
        if (const auto found = bulk.find(name_); found != bulk.end()) {
            return std::move(found->second);
        }
        std::optional<Buffer> result = base64.decode(text());
        require(result.has_value());
        return std::move(*result);
    }
    [[nodiscard]] const Json& list() const {
        require(value_->is_array());
        return *value_;
    }

private:
    void require(bool valid) const {
        if (!valid) throw damaged("the JSON field " + quote(name_) + " is damaged");
    }

    std::string_view name_;
    const Json* value_ = nullptr;
};

void encode_fields(const Json& record, const std::vector<Field>& fields, Base64 base64,
                   ByteWriter& out, BulkMembers& bulk) {
    for (const Field& field : fields) {
        const Member member(record, field.name);
        switch (field.kind) {
        case Kind::u32:
            out.count(member.number(UINT32_MAX));
            break;
        case Kind::u64:
            out.u64(member.number(largest_exact_number));
            break;
        case Kind::text:
            out.text(member.text());
            break;
        case Kind::digest:
            out.raw(member.digest());
            break;
        case Kind::blob:
            out.blob(member.bytes(base64, bulk).view());
            break;
        case Kind::rest:
            out.raw(member.bytes(base64, bulk).view());
            break;
        case Kind::list:
            out.count(member.list().size());
            BulkMembers none;
            for (const Json& item : member.list()) {
                encode_fields(item, field.items, base64, out, none);
            }
        }
    }
}

/// As print_json, but it changes nothing.
std::string print_exactly(const Json& value) {
    try {
        return value.dump(2, ' ', true) + '\n';
    } catch (const Json::type_error&) {
        throw Error(Fault::bad_input, "it holds a name that is not UTF-8, which JSON cannot spell",
                    "use the binary or the armor format");
    }
}

} // namespace

std::string print_json(const Json& value) {
    return value.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

JsonObject read_json_object(std::string_view text) {
    BulkMembers bulk;
    const Json root = parse_json(text, is_bulk, bulk);
    if (!root.contains("format") || root["format"] != "pkx") {
        throw Error(Fault::bad_input, "it is JSON, but not a pkx object",
                    "check that this is the file you meant");
    }
    require_known_version(Member(root, "version").number(UINT64_MAX));
    const ObjectType* type = find_object_type(Member(root, "type").text());
    if (type == nullptr) throw unknown_object_type();
    const std::string_view scheme = Member(root, "scheme").text();
    require_short_scheme_name(scheme);

    ByteWriter body;
    encode_fields(root, type->fields, Base64{type->is_secret}, body, bulk);
    return {{type, std::string(scheme), Buffer(body.view()), Member(root, "checksum").digest()},
            type->has_payload ? Member(root, "payload").bytes(Base64{false}, bulk) : Buffer()};
}

void write_json_object(const Object& object, std::span<const Buffer> payload, Sink& sink) {
    Json root{{"format", "pkx"},
              {"version", format_version},
              {"type", object.type->name},
              {"scheme", object.scheme}};
    root.update(FieldDecoder(object, Detail::full).body(object.type->fields));
    root["checksum"] = to_hex(object.checksum);
    if (object.type->has_payload) root["payload"] = "";
    // Nothing is written that could not be read back.
    require_short_scheme_name(object.scheme);
    require_json_limits(root);
    const std::string text = print_exactly(root);

    // The payload goes between the last two quotes, piece by piece.
    const std::size_t gap = text.rfind('"');
    sink.write(bytes_of(text).first(gap));
    for (const Buffer& piece : payload) sink.write(bytes_of(Base64{false}.encode(piece.view())));
    sink.write(bytes_of(text).subspan(gap));
}

Json describe_fields(const Object& object) {
    return FieldDecoder(object, Detail::sizes).body(object.type->fields);
}

} // namespace pkx
