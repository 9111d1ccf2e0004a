// The self-tallying election of Kiayias and Yung, as section 4.3 of "Practical Cryptography in High
// Dimensional Tori" gives it. Each step first verifies every round before its own.
#pragma once

#include "protocols/vote/board.hpp"
#include "protocols/vote/state.hpp"

namespace pkx::vote {

/// A usage Error if the key's voter has posted in this round. Returns that voter's index.
std::size_t require_turn(const Board& board, Round round, const Fingerprint& key);

/// Posts g^a.
[[nodiscard]] Post register_voter(const Board& board, const SecretKey& key, const State& state,
                                  Rng& rng);

/// Posts a share of zero for each voter, in the exponent of that voter's key.
[[nodiscard]] Post prepare(const Board& board, const SecretKey& key, Rng& rng);

/// Posts the vote, under the mask that the shares add up to.
[[nodiscard]] Post cast(const Board& board, const SecretKey& key, const State& state,
                        ct::Mask is_yes, Rng& rng, Progress& progress = Progress::ignored());

/// Verifies the whole board, and returns how many voted yes.
[[nodiscard]] std::size_t count(const Board& board, Progress& progress = Progress::ignored());

} // namespace pkx::vote
