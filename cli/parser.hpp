#pragma once

#include "cli/command.hpp"

#include <span>

namespace pkx::cli {

/// Finds the subcommand that `words` name, parses the rest and runs it, or prints its help.
void dispatch(const Command& root, std::span<const std::string> words);

} // namespace pkx::cli
