// --help, and the pieces of it that the man pages and completions share.
#pragma once

#include "cli/command.hpp"

#include <functional>

namespace pkx::cli {

/// `path` is the command as typed, as in "pkx calc run".
[[nodiscard]] std::string help_text(const std::string& path, const Command& command);

/// As in "pkx verify [OPTIONS] -r PUB --signature SIG [FILE]".
[[nodiscard]] std::string synopsis(const std::string& path, const Command& command);
/// As in "-o, --output OUT".
[[nodiscard]] std::string option_heading(const Option& option);
/// Its help, with its choices.
[[nodiscard]] std::string option_text(const Option& option);

/// Visits a command and all below it, parents first.
void walk(const std::string& path, const Command& command,
          const std::function<void(const std::string&, const Command&)>& visit);

} // namespace pkx::cli
