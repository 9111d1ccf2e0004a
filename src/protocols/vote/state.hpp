// What one person keeps of one election, off the board.
#pragma once

#include "protocols/vote/election.hpp"

namespace pkx::vote {

constexpr std::string_view state_type = "vote-record";
/// Only an election, a holder and a seed. It is read, and no longer written.
constexpr std::string_view bare_state_type = "vote-state";

/// The seed and the signing key together give the holder's secrets in this election, so once the
/// state is destroyed, the key alone does not. The rest is what the holder must never do in two
/// ways. Whoever controls the board could make it forget that, so it is recorded here, with the
/// seed, and must be stored before the post that depends on it.
struct State {
    [[nodiscard]] static State decode(ByteView body, std::string_view type = state_type);
    [[nodiscard]] SecretBytes encode() const;
    /// A wrong-key Error unless it was made for this election and this key.
    void require_for(const Election& held, const Fingerprint& key) const;

    /// The ballot that was cast, if any. A usage Error if that was for another choice.
    [[nodiscard]] std::optional<Post> recall_ballot(const Election& held, const SecretKey& key,
                                                    std::uint64_t choice) const;
    void record_ballot(const Post& post, const SecretKey& key, std::uint64_t choice);

    Digest election;
    Fingerprint holder;
    Seed seed;

    // Each is empty until then.
    Bytes ballot;     ///< the body of the signed post
    Bytes choice_tag; ///< tells nothing without the signing key
    Bytes opened;     ///< the ballots that a trustee decrypted
    Bytes kept;       ///< posts that the holder relied on

    /// It was read as a bare state, so its holder may have cast a ballot that it does not show.
    bool is_bare = false;
};

[[nodiscard]] State new_state(const Election& election, const SecretKey& key, Rng& rng);
[[nodiscard]] Error wrong_state(const std::string& cause);

} // namespace pkx::vote
