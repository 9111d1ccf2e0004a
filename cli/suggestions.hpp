// What someone who typed an unknown word may have meant. Each result starts a remedy, or is empty.
#pragma once

#include "cli/command.hpp"

namespace pkx::cli {

[[nodiscard]] std::string suggest_command(const std::string& word, const Command& parent);
/// Both `word` and the known names have their dashes.
[[nodiscard]] std::string suggest_option(const std::string& word,
                                         std::span<const std::string> known);

} // namespace pkx::cli
