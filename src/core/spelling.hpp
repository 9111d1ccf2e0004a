// Names and numbers in text.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace pkx {

constexpr bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/// As in "1 cell" and "2 cells".
[[nodiscard]] std::string counted(std::uint64_t count, const std::string& noun);

/// In single quotes, and shortened if long. Control characters are escaped where it is printed.
[[nodiscard]] std::string quote(std::string_view name);

/// "did you mean 'NAME'? " for the nearest known name, or nothing if none is near.
[[nodiscard]] std::string did_you_mean(std::string_view typed, std::span<const std::string> known);

} // namespace pkx
