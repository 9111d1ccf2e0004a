// From what a voter typed to the number that a ballot holds.
#pragma once

#include "protocols/vote/election.hpp"

namespace pkx::vote {

/// An option's index, a number in range, or without trustees 1 for yes and 0 for no. Only the
/// text's length leaks, and whether it is any answer at all.
[[nodiscard]] std::optional<std::uint64_t> answer_named(const Election& election,
                                                        std::string_view text);

} // namespace pkx::vote
