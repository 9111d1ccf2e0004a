// age's command line follows Go's rules, not GNU's.
#pragma once

#include "cli/command.hpp"

#include <span>

namespace pkx::cli {

/// A flag has one dash or two, and its value follows a space or '='. Flags are not bundled, the
/// last of a kind counts, and they end at the first operand. Empty if help was asked for.
[[nodiscard]] std::optional<Arguments> parse_age_flags(const Command& command,
                                                       std::span<const std::string> words);

} // namespace pkx::cli
