// The self-tallying election of Kiayias and Yung, as section 4.3 of "Practical Cryptography in High
// Dimensional Tori" gives it. Each step first verifies every round before its own.
#pragma once

#include "protocols/vote/board.hpp"

namespace pkx::vote {

constexpr std::string_view state_type = "vote-state";

/// What a voter keeps from registering until casting. With the signing key it gives the voter's
/// exponent, and so the vote; once it is destroyed, the signing key alone does not.
struct State {
    [[nodiscard]] static State decode(ByteView body);
    [[nodiscard]] SecretBytes encode() const;
    /// A wrong-key Error unless it was made for this election and this key.
    void require_for(const Election& held, const Fingerprint& key) const;

    Digest election;
    Fingerprint voter;
    Seed seed;
};

[[nodiscard]] State new_state(const Election& election, const SecretKey& key, Rng& rng);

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
