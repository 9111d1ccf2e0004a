// A copy, in the state, of the posts that a person relied on. Without it, anyone could stop the
// count by deleting a post of their own.
#pragma once

#include "protocols/vote/state.hpp"
#include "protocols/vote/trustees/ledger.hpp"

namespace pkx::vote {

/// Further ballots are not kept. Only a large election in a large torus has more.
constexpr std::size_t most_kept_bytes = 32 * MiB;
/// Nor is a closing, a shuffle or an opening that would pass this, so that the state stays within
/// its limit.
constexpr std::size_t most_kept_bytes_in_opening = 38 * MiB;

void keep(State& state, const Election& election, std::span<const Entry* const> entries);

[[nodiscard]] std::vector<Post> kept_posts(const State& state, const Election& election);

} // namespace pkx::vote
