// The bulletin board, as a set of authenticated posts. It knows nothing of groups or proofs.
#pragma once

#include "core/parallel.hpp"
#include "protocols/vote/election.hpp"

#include <optional>

namespace pkx::vote {

/// One bad post must not hide another. So where several fail, the last one's Error is thrown, and
/// the others are first passed to this.
using Report = std::function<void(const Error&)>;

/// Runs check(i) for each i below count, on all cores, and reports their Errors in that way.
void check_all(std::size_t count, Microseconds each, const Report& report,
               const std::function<void(std::size_t)>& check);

class Board {
public:
    /// Refuses a post that is of another election, is not signed by its voter, or doubles another.
    Board(Election election, std::vector<NamedPost> posts, Report report);

    [[nodiscard]] const Election& election() const { return election_; }
    [[nodiscard]] bool has(Round round, std::size_t voter) const {
        return slots_[index_of(round)][voter].has_value();
    }

    /// The basis of this round's posts. The earlier rounds must be complete.
    [[nodiscard]] Digest basis(Round round) const;

    /// Requires a post from every voter, on the right basis, and calls verify on each, on all
    /// cores. Errors name the post and its voter.
    void verify_round(Round round, Microseconds each,
                      const std::function<void(const Post&)>& verify) const;

private:
    [[nodiscard]] std::size_t slot(Round round, std::size_t voter) const {
        return slots_[index_of(round)][voter].value();
    }
    void require_single(std::size_t index) const;
    void require_complete(Round round) const;

    Election election_;
    std::vector<NamedPost> posts_;
    Report report_;
    std::vector<Digest> digests_;
    /// For each round and voter, an index into posts_.
    std::array<std::vector<std::optional<std::size_t>>, rounds.size()> slots_;
};

} // namespace pkx::vote
