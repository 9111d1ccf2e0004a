// Between untrusted text and the JSON library: the limits, and the way around its slow paths.
#pragma once

#include "core/error.hpp"
#include "formats/json.hpp"

#include <map>

namespace pkx {

constexpr std::size_t most_json_records = 16 * KiB;

[[nodiscard]] Error past_json_limit(const std::string& limit);

/// An Error unless parse_json would accept the value's shape.
void require_json_limits(const Json& value);

/// Members of a document, by name, decoded from base64 in variable time.
using BulkMembers = std::map<std::string, Buffer, std::less<>>;
using IsBulk = bool (*)(std::string_view name, std::size_t letters);

/// The same as parse_json, except for the document's own members that `is_bulk` picks and that are
/// plain base64: they go to `bulk`, and are null in the result. The library takes ten times as long
/// over a string as base64 does, and holds three copies of it.
[[nodiscard]] Json parse_json(std::string_view text, IsBulk is_bulk, BulkMembers& bulk);

} // namespace pkx
