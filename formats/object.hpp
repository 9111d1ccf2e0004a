// What every pkx file is: a type, a scheme, a body and a checksum, and for some types a payload.
#pragma once

#include "core/error.hpp"
#include "core/hash.hpp"

namespace pkx {

constexpr unsigned format_version = 1;

/// One field of a body. The engine writes the bytes; this names them, for JSON and `inspect`.
struct Field {
    enum class Kind {
        u32,    ///< a JSON number
        u64,    ///< a JSON number, so it must stay below 2^53
        text,   ///< ByteWriter::text, in UTF-8; a JSON string
        digest, ///< 32 bytes; hexadecimal
        blob,   ///< ByteWriter::blob; base64
        rest,   ///< all remaining bytes; base64
        list,   ///< a u32 count, then that many records of `items`; an array of objects
    };

    std::string_view name;
    Kind kind;
    std::vector<Field> items;
};

struct ObjectType {
    std::uint8_t code;
    std::string_view name; ///< as in "public-key"; also the label of its checksum
    std::size_t most_body_bytes;
    std::vector<Field> fields;
    bool has_payload = false; ///< more bytes follow the checksum, which does not cover them
    bool is_secret = false;   ///< spelled in constant time, and never overwritten

    /// As in "a public key".
    [[nodiscard]] std::string noun() const;
};

[[nodiscard]] const std::vector<ObjectType>& object_types();
/// Null if there is none.
[[nodiscard]] const ObjectType* find_object_type(std::string_view name);

/// Everything but the payload. It views its body.
struct Object {
    /// `type_name` is one of object_types().
    Object(std::string_view type_name, std::string_view scheme_name, ByteView body_bytes);
    /// For a caller that has the checksum already.
    Object(std::string_view type_name, std::string_view scheme_name, ByteView body_bytes,
           const Digest& known_checksum);

    const ObjectType* type;
    std::string scheme;
    ByteView body;
    Digest checksum;
};

/// An object as a reader finds it, before its checksum is verified.
struct StoredObject {
    const ObjectType* type = nullptr;
    std::string scheme;
    Buffer body;
    Digest checksum{};
};

constexpr std::size_t most_scheme_name_bytes = 4 * KiB;
void require_known_version(std::uint64_t version);
void require_body_fits(const ObjectType& type, std::size_t size);
[[nodiscard]] Error unknown_object_type();

} // namespace pkx
