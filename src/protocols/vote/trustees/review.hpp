// All that a board establishes once its key is ready, and above all which ballots may be opened.
#pragma once

#include "protocols/vote/trustees/urn.hpp"

namespace pkx::vote {

template <ProtocolGroup G>
class Review {
public:
    Review(const G& group, Ledger& ledger, const Ceremony<G>& ceremony, Progress& progress);

    [[nodiscard]] Closings& closings() { return closings_; }
    /// There is at least one ballot. A missing or invalid one is a bad-input Error.
    [[nodiscard]] Urn<G>& urn(const BallotList& ballots);

    /// The ballots that a result is, or as things stand would be, of.
    [[nodiscard]] BallotList leading();
    /// The ballots for a trustee to work on who has decrypted none. Where that could reveal a vote
    /// or drop one, the board cannot show who is honest, and the person must name a set.
    /// Once there is a result, they are that result's, whatever is named.
    [[nodiscard]] BallotList choose(const NamedSet& named, const Refuse& refuse);

    /// Names every post that has no part in counting these ballots.
    void note_left_out(const BallotList& ballots);
    /// Without the result.
    [[nodiscard]] Standing standing(const BallotList& ballots);

private:
    [[nodiscard]] const Election& election() const { return ledger_.election(); }
    [[nodiscard]] std::optional<BallotList> opened();
    /// Unless the trustees have begun to open any.
    [[nodiscard]] BallotList longest() const;
    /// The ballots that could count, and are not among these.
    [[nodiscard]] std::vector<const Entry*> left_out_by(const BallotList& ballots) const;
    [[nodiscard]] bool can_work_on(const BallotList& ballots) const;
    [[nodiscard]] std::optional<BallotList> find(const std::string& id) const;
    /// To going on where decryption has begun on these lists, which may be none.
    [[nodiscard]] std::optional<Error> objection(std::span<const BallotList> begun) const;
    // Each is empty if there are none.
    [[nodiscard]] std::string doubts_of_begun(std::span<const BallotList> begun) const;
    [[nodiscard]] std::string doubts_of_openings() const;
    [[nodiscard]] std::string doubts_of_ballots() const;
    /// A cheat may have made the list, so whoever is offered it must see whom it leaves out.
    [[nodiscard]] std::string contents_of(const BallotList& ballots) const;
    [[nodiscard]] std::string describe(const BallotList& ballots) const;

    const G& group_;
    Ledger& ledger_;
    const Ceremony<G>& ceremony_;
    BallotBox<G> box_;
    BallotList countable_;
    Closings closings_;
    std::map<BallotList, Urn<G>> urns_;
};

} // namespace pkx::vote
