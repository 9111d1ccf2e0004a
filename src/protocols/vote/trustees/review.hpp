// All that a board establishes once its key is ready.
#pragma once

#include "protocols/vote/trustees/urn.hpp"

namespace pkx::vote {

template <ProtocolGroup G>
class Review {
public:
    Review(const G& group, Ledger& ledger, const Ceremony<G>& ceremony, Progress& progress)
        : group_(group), ledger_(ledger), ceremony_(ceremony), progress_(progress),
          box_(group, ledger, ceremony, progress), closings_(ledger, ceremony.id()) {}

    [[nodiscard]] Closings& closings() { return closings_; }

    /// The ballots that the trustees agreed on or, until they have, all that could count.
    [[nodiscard]] BallotList ballots() {
        const Urn<G>* best = nullptr;
        const auto rank = [](const Urn<G>& each) {
            return std::pair(each.openers().size(), each.ballots().size());
        };
        for (const BallotList& agreed : closings_.agreed()) {
            const Urn<G>& each = urn(agreed);
            if (best != nullptr && best->is_open() && each.is_open())
                throw opened_twice(*best, each);
            if (best == nullptr || rank(each) > rank(*best)) best = &each;
        }
        return best == nullptr ? box_.countable() : best->ballots();
    }

    [[nodiscard]] bool is_agreed(const BallotList& ballots) const {
        return closings_.signers(ballots).size() >= rules().threshold;
    }

    /// There is at least one ballot.
    [[nodiscard]] Urn<G>& urn(const BallotList& ballots) {
        return urns_.try_emplace(ballots, group_, ledger_, ceremony_, box_, ballots).first->second;
    }

    /// It also names every post that has no part in counting these ballots.
    [[nodiscard]] Standing conclude(const BallotList& ballots) {
        box_.note_uncounted(ballots);
        for (const auto& [closing, missing] : closings_.with_missing_ballots()) {
            ledger_.leave_out(*closing, "it lists what is not on the board: " + missing);
        }
        const std::vector<std::size_t> closers = closings_.signers(ballots);
        const bool is_voting = closings_.is_empty() || ballots.size() < rules().quorum;
        Standing standing{is_voting ? Round::encrypted_ballot : Round::closing};
        if (is_agreed(ballots)) {
            standing = urn(ballots).standing(progress_);
            note_unrelated(urn(ballots));
        } else if (!is_voting) {
            standing.awaited = other_trustees(ledger_.election(), closers);
            standing.needed = rules().threshold - closers.size();
        }
        standing.voters = ballots.voters();
        standing.ballots = ballots.id(ceremony_.id());
        return standing;
    }

private:
    [[nodiscard]] const Rules& rules() const { return ledger_.election().rules(); }

    void note_unrelated(const Urn<G>& counted) {
        for (const Round round : {Round::shuffle, Round::opening}) {
            for (const Entry* entry : ledger_.entries(round)) {
                if (counted.bears(entry->post)) continue;
                ledger_.leave_out(*entry, "it is of other ballots than the trustees agreed on, or "
                                          "of a shuffle that is false or gone");
            }
        }
    }

    [[nodiscard]] Error opened_twice(const Urn<G>& first, const Urn<G>& second) const {
        std::vector<std::size_t> both;
        std::ranges::set_intersection(first.openers(), second.openers(), std::back_inserter(both));
        return {Fault::bad_input,
                "two different sets of ballots were opened, both by " +
                    ledger_.election().describe(both, Role::trustee),
                "neither total stands, and their difference is public; hold a new election with "
                "other trustees"};
    }

    const G& group_;
    Ledger& ledger_;
    const Ceremony<G>& ceremony_;
    Progress& progress_;
    BallotBox<G> box_;
    Closings closings_;
    std::map<BallotList, Urn<G>> urns_;
};

} // namespace pkx::vote
