// Between untrusted text and the JSON library: the limits, and the way around its slow paths.
#pragma once

#include "core/error.hpp"
#include "formats/json.hpp"

namespace pkx {

constexpr std::size_t most_json_records = 16 * KiB;

[[nodiscard]] Error past_json_limit(const std::string& limit);

/// An Error unless parse_json would accept the value's shape.
void require_json_limits(const Json& value);

/// The same as parse_json, except that if the document's member `name` is plain base64, that goes
/// decoded to `bulk` and leaves an empty string. The library takes ten times as long over a string
/// as base64 does, and holds three copies of it.
[[nodiscard]] Json parse_json(std::string_view text, std::string_view name,
                              std::optional<Buffer>& bulk);

} // namespace pkx
