// The JSON spelling: each field of the body under its name.
#pragma once

#include "core/io.hpp"
#include "formats/object.hpp"

#include <nlohmann/json_fwd.hpp>

namespace pkx {

using Json = nlohmann::ordered_json;

/// Past it, tools that hold numbers as doubles lose digits.
constexpr std::uint64_t largest_exact_number = std::uint64_t{1} << 53;

/// Refuses text that is nested too deeply or has too many values, before it costs much memory.
[[nodiscard]] Json parse_json(std::string_view text);

/// Indented and in ASCII, with a final newline.
[[nodiscard]] std::string print_json(const Json& value);

struct JsonObject {
    StoredObject object;
    Buffer payload;
};

[[nodiscard]] JsonObject read_json_object(std::string_view text);
/// Each piece of the payload but the last is a multiple of three bytes long.
void write_json_object(const Object& object, std::span<const Buffer> payload, Sink& sink);

/// The body's fields for people to read: base64 ones appear only as a size, NAME_bytes.
[[nodiscard]] Json describe_fields(const Object& object);

/// The JSON Schema (draft 2020-12) of a type.
[[nodiscard]] std::string json_schema(const ObjectType& type);

} // namespace pkx
