#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace pkx {

/// Decimal digits and nothing else, of a number no greater than `most`.
[[nodiscard]] std::optional<std::uint64_t> parse_whole_number(std::string_view text,
                                                              std::uint64_t most = UINT64_MAX);

} // namespace pkx
