// Names in error messages.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace pkx {

/// In single quotes, and shortened if long. Control characters are escaped where it is printed.
[[nodiscard]] std::string quote(std::string_view name);

/// "did you mean 'NAME'? " for the nearest known name, or nothing if none is near.
[[nodiscard]] std::string did_you_mean(std::string_view typed, std::span<const std::string> known);

} // namespace pkx
