#include "formats/object.hpp"

#include "formats/types/types.hpp"

namespace pkx {

std::string ObjectType::noun() const {
    std::string words(name);
    std::ranges::replace(words, '-', ' ');
    return (std::string_view("aeio").find(words[0]) != std::string_view::npos ? "an " : "a ") +
           words;
}

const std::vector<ObjectType>& object_types() {
    static const std::vector<ObjectType> all = [] {
        std::vector<ObjectType> types;
        for (const auto list : {file_types, calc_types, tally_types, agree_types, vote_types}) {
            std::ranges::move(list(), std::back_inserter(types));
        }
        return types;
    }();
    return all;
}

const ObjectType* find_object_type(std::string_view name) {
    const auto found = std::ranges::find(object_types(), name, &ObjectType::name);
    return found == object_types().end() ? nullptr : &*found;
}

Object::Object(std::string_view type_name, std::string_view scheme_name, ByteView body_bytes)
    : Object(type_name, scheme_name, body_bytes,
             object_digest(type_name, scheme_name, body_bytes)) {}

Object::Object(std::string_view type_name, std::string_view scheme_name, ByteView body_bytes,
               const Digest& known_checksum)
    : type(find_object_type(type_name)), scheme(scheme_name), body(body_bytes),
      checksum(known_checksum) {
    if (type == nullptr) throw unknown_object_type();
    require_body_fits(*type, body.size());
}

void require_known_version(std::uint64_t version) {
    if (version == format_version) return;
    throw Error(Fault::bad_input,
                "it has format version " + std::to_string(version) +
                    ", and this pkx reads version " + std::to_string(format_version),
                "upgrade pkx; if no newer release exists, the file is damaged");
}

void require_body_fits(const ObjectType& type, std::size_t size) {
    if (size <= type.most_body_bytes) return;
    throw Error(Fault::bad_input,
                (type.has_payload ? "the header of " : "") + type.noun() +
                    " is past the limit of " + std::to_string(type.most_body_bytes / MiB) + " MiB",
                "if pkx wrote it, it is damaged; otherwise split it into smaller parts");
}

Error unknown_object_type() {
    return {Fault::bad_input, "it holds a type of object that this pkx does not know",
            "upgrade pkx; if no newer release exists, the file is damaged"};
}

} // namespace pkx
