// The election with trustees: the design of Cramer, Gennaro and Schoenmakers or, when it is mixed,
// the mix-net in section 4.4 of "Practical Cryptography in High Dimensional Tori".
//
// Each function verifies all that it relies on, and adds what it leaves out to the ledger's
// findings.
#pragma once

#include "protocols/vote/state.hpp"
#include "protocols/vote/trustees/ledger.hpp"
#include "protocols/vote/trustees/standing.hpp"

namespace pkx::vote {

/// Stores the state for good, and only then puts the post on the board. Returns the post's name.
using Publish = std::function<std::string(const State&, const Post&)>;

/// Takes each step of making the joint key that the trustee can take now. Once the key is ready, a
/// ballot comes next.
[[nodiscard]] Standing set_up(Ledger& ledger, const SecretKey& key, State& state,
                              const Publish& publish, Rng& rng);

/// A usage Error unless the key is ready and the vote is not closed. It needs no ballot but the
/// voter's own.
void require_voting(Ledger& ledger);
/// `answer` is at most the rules' largest.
[[nodiscard]] Post cast(Ledger& ledger, const SecretKey& key, std::uint64_t answer, Rng& rng);

/// Throws the Error, or returns if the person wants to go on regardless.
using Objection = std::function<void(const Error&)>;

/// Closes, shuffles and opens, as far as the trustee can now. It is a usage Error if there are too
/// few ballots, or if the trustee has opened others. It objects to closing without a ballot that
/// any trustee has closed with: either that was taken off the board, or that trustee made it up.
[[nodiscard]] Standing open(Ledger& ledger, const SecretKey& key, State& state,
                            const Publish& publish, const Objection& object, Rng& rng,
                            Progress& progress = Progress::ignored());

/// Verifies the whole board. It needs no secret.
[[nodiscard]] Standing audit(Ledger& ledger, Progress& progress = Progress::ignored());

/// As in "the closing of any 1 of trustee 2 (bob), trustee 3 (cai)".
[[nodiscard]] std::string describe_wait(const Election& election, const Standing& standing);

} // namespace pkx::vote
