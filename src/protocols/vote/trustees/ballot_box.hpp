// The encrypted ballots on a board.
#pragma once

#include "protocols/proofs/range.hpp"
#include "protocols/vote/trustees/ceremony.hpp"
#include "protocols/vote/trustees/closings.hpp"

namespace pkx::vote {

template <ProtocolGroup G>
class BallotBox {
public:
    /// Verifies every ballot, and names the invalid ones. The key must be ready.
    BallotBox(const G& group, Ledger& ledger, const Ceremony<G>& ceremony, Progress& progress);

    /// An unsigned post. `answer` is at most the rules' largest.
    [[nodiscard]] static Post ballot(const G& group, const Ledger& ledger,
                                     const Ceremony<G>& ceremony, std::size_t voter,
                                     std::uint64_t answer, Rng& rng);

    /// The valid ballots of the voters who signed just one.
    [[nodiscard]] BallotList countable() const;
    /// Whether all are on the board, and valid.
    [[nodiscard]] bool holds(const BallotList& ballots) const;
    /// Names the valid ballots that are not among these.
    void note_uncounted(const BallotList& counted) const;

    /// What the trustees mix or open: each answer if the election is mixed, and otherwise the
    /// total of each option, or of the numbers. A missing or invalid ballot is a bad-input Error.
    [[nodiscard]] proofs::Ciphertexts<G> ciphertexts(const BallotList& ballots) const;

private:
    void verify(std::span<const Entry* const> entries, const Digest& key);
    [[nodiscard]] bool is_doubled(const Entry& entry) const;

    const G& group_;
    Ledger& ledger_;
    proofs::RangeProofs<G> proofs_;
    std::map<const Entry*, Elements<G>> valid_; ///< d and e of each bit
};

} // namespace pkx::vote
