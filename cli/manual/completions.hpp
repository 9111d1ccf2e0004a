// Completion scripts, from the commands' descriptions and the table of schemes.
#pragma once

#include "cli/command.hpp"

namespace pkx::cli {

[[nodiscard]] std::string bash_completions(const Command& root);
[[nodiscard]] std::string zsh_completions(const Command& root);
[[nodiscard]] std::string fish_completions(const Command& root);

} // namespace pkx::cli
