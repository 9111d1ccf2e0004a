#pragma once

#include "cli/bench/cases.hpp"
#include "cli/command.hpp"

namespace pkx::cli {

/// The cases that the globs, --op, --size and --baselines ask for. A glob that matches nothing is
/// a usage Error.
[[nodiscard]] std::vector<Case> select_cases(const Arguments& arguments);

} // namespace pkx::cli
