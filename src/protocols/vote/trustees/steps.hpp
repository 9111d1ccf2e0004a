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

/// Puts a post on the board, and returns its name.
using Publish = std::function<std::string(const Post&)>;

/// Where one person's work goes.
struct Outlet {
    /// Returns once the state is stored for good.
    std::function<void(const State&)> store;
    Publish post;
};

/// Posts again what the state keeps and the board has lost. It comes before any other step.
void restore(Ledger& ledger, const State& state, const Publish& publish);

/// Takes each step of making the joint key that the trustee can take now. Once the key is ready, a
/// ballot comes next.
[[nodiscard]] Standing set_up(Ledger& ledger, const SecretKey& key, State& state,
                              const Outlet& outlet, Rng& rng);

/// A usage Error unless the key is ready and the vote is not closed. It needs no ballot but the
/// voter's own. The state keeps the posts that make up the key.
void require_voting(Ledger& ledger, State& state);
/// `answer` is at most the rules' largest.
[[nodiscard]] Post cast(Ledger& ledger, const SecretKey& key, std::uint64_t answer, Rng& rng);

/// Closes, shuffles and opens, as far as the trustee can now. It is a usage Error if there are too
/// few ballots, if the trustee has opened others, or if the named set cannot be worked on.
[[nodiscard]] Standing open(Ledger& ledger, const SecretKey& key, State& state,
                            const Outlet& outlet, const Refuse& refuse, Rng& rng,
                            Progress& progress = Progress::ignored(), const NamedSet& named = {});

/// Verifies the whole board. It needs no secret.
[[nodiscard]] Standing audit(Ledger& ledger, Progress& progress = Progress::ignored());
/// The same, and searches for the result if that is open.
[[nodiscard]] Standing count(Ledger& ledger, Progress& progress = Progress::ignored());

/// As in "the closing of any 1 of trustee 2 (bob), trustee 3 (cai)".
[[nodiscard]] std::string describe_wait(const Election& election, const Standing& standing);

} // namespace pkx::vote
