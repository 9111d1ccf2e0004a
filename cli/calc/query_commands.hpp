// The descriptions of `pkx calc run` and `pkx calc serve`.
#pragma once

#include "cli/command.hpp"

namespace pkx::cli {

[[nodiscard]] Command run_subcommand();
[[nodiscard]] Command serve_subcommand();

} // namespace pkx::cli
