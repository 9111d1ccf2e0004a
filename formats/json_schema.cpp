#include "formats/json.hpp"

#include <nlohmann/json.hpp>

namespace pkx {
namespace {

using Kind = Field::Kind;

Json record_schema(const std::vector<Field>& fields);

Json field_schema(const Field& field) {
    switch (field.kind) {
    case Kind::u32:
        return {{"type", "integer"}, {"minimum", 0}, {"maximum", UINT32_MAX}};
    case Kind::u64:
        return {{"type", "integer"}, {"minimum", 0}, {"maximum", largest_exact_number}};
    case Kind::text:
        return {{"type", "string"}};
    case Kind::digest:
        return {{"type", "string"}, {"pattern", "^[0-9a-f]{64}$"}};
    case Kind::list:
        return {{"type", "array"}, {"items", record_schema(field.items)}};
    case Kind::blob:
    case Kind::rest:
        break;
    }
    return {{"type", "string"}, {"contentEncoding", "base64"}, {"pattern", "^[A-Za-z0-9+/]*=*$"}};
}

Json record_schema(const std::vector<Field>& fields) {
    Json schema{{"type", "object"}, {"required", Json::array()}};
    for (const Field& field : fields) {
        schema["required"].push_back(field.name);
        schema["properties"][std::string(field.name)] = field_schema(field);
    }
    return schema;
}

} // namespace

std::string json_schema(const ObjectType& type) {
    std::vector<Field> fields{{"format", Kind::text},
                              {"version", Kind::u32},
                              {"type", Kind::text},
                              {"scheme", Kind::text}};
    fields.insert(fields.end(), type.fields.begin(), type.fields.end());
    fields.push_back({"checksum", Kind::digest});
    if (type.has_payload) fields.push_back({"payload", Kind::rest});

    Json schema{{"$schema", "https://json-schema.org/draft/2020-12/schema"},
                {"title", "pkx " + std::string(type.name)}};
    schema.update(record_schema(fields));
    schema["properties"]["format"] = {{"const", "pkx"}};
    schema["properties"]["version"] = {{"const", format_version}};
    schema["properties"]["type"] = {{"const", type.name}};
    return print_json(schema);
}

} // namespace pkx
