// A voter's answer, from --choice or else from standard input.
#pragma once

#include "cli/command.hpp"
#include "protocols/vote/election.hpp"

namespace pkx::cli {

/// An option's index, a number, or without trustees 1 for yes and 0 for no.
[[nodiscard]] std::uint64_t read_choice(const Arguments& arguments, const vote::Election& election);

} // namespace pkx::cli
