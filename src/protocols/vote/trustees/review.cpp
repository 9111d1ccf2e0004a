#include "protocols/vote/trustees/review.hpp"

#include "groups/ristretto255.hpp"
#include "groups/torus.hpp"

namespace pkx::vote {
namespace {

std::vector<std::size_t> in_both(const std::vector<std::size_t>& first,
                                 const std::vector<std::size_t>& second) {
    std::vector<std::size_t> both;
    std::ranges::set_intersection(first, second, std::back_inserter(both));
    return both;
}

} // namespace

template <ProtocolGroup G>
Review<G>::Review(const G& group, Ledger& ledger, const Ceremony<G>& ceremony, Progress& progress)
    : group_(group), ledger_(ledger), ceremony_(ceremony), box_(group, ledger, ceremony, progress),
      countable_(box_.countable()), closings_(ledger, ceremony.id()) {}

template <ProtocolGroup G>
Urn<G>& Review<G>::urn(const BallotList& ballots) {
    return urns_.try_emplace(ballots, group_, ledger_, ceremony_, box_, ballots).first->second;
}

template <ProtocolGroup G>
std::optional<BallotList> Review<G>::opened() {
    std::optional<BallotList> found;
    for (const BallotList& ballots : closings_.agreed()) {
        if (!box_.holds(ballots) || !urn(ballots).is_open()) continue;
        if (found) {
            const auto both = in_both(urn(*found).openers(), urn(ballots).openers());
            throw Error(Fault::bad_input,
                        "two different sets of ballots were opened, both by " +
                            election().describe(both, Role::trustee),
                        "neither total stands, and their difference is public; hold a new election "
                        "with other trustees");
        }
        found = ballots;
    }
    return found;
}

template <ProtocolGroup G>
std::vector<std::size_t> Review<G>::dropped_by(const BallotList& ballots) const {
    std::vector<std::size_t> voters;
    for (const Entry* ballot : countable_.entries(ledger_)) {
        if (!ballots.holds(*ballot) && closings_.lists(*ballot))
            voters.push_back(ballot->post.author);
    }
    return voters;
}

template <ProtocolGroup G>
BallotList Review<G>::longest() const {
    // A closing never lapses, so a cheat could complete an old one. A later one supersedes it.
    for (const BallotList& ballots : closings_.agreed()) {
        if (box_.holds(ballots) && dropped_by(ballots).empty()) return ballots;
    }
    return countable_;
}

template <ProtocolGroup G>
BallotList Review<G>::leading() {
    if (std::optional<BallotList> ballots = opened()) return std::move(*ballots);
    // Each throws if one of its ballots is gone or invalid.
    for (const BallotList& ballots : closings_.agreed()) (void)urn(ballots);
    const std::vector<BallotList> begun = closings_.begun();
    return begun.size() == 1 ? begun.front() : longest();
}

template <ProtocolGroup G>
BallotList Review<G>::choose(const Decide& decide) {
    if (std::optional<BallotList> ballots = opened()) return std::move(*ballots);
    std::vector<BallotList> begun = closings_.begun();
    if (begun.empty()) {
        BallotList ballots = longest();
        const std::string doubts = closings_.is_agreed(ballots) ? "" : doubts_of_closing();
        if (doubts.empty()) return ballots;
        return ask(decide,
                   {Fault::usage, "to close the vote now may leave a ballot out: " + doubts,
                    "have those trustees open again, or those voters cast the same choice again"},
                   {std::move(ballots)});
    }
    const BallotList& first = begun.front();
    const std::vector<std::size_t> dropped = dropped_by(first);
    if (begun.size() == 1 && box_.holds(first) && dropped.empty()) return first;

    std::string cause = "decryption has begun on " + describe(first);
    if (begun.size() > 1) {
        for (const BallotList& other : std::span(begun).subspan(1))
            cause += ", and on " + describe(other);
    } else if (box_.holds(first)) {
        cause += ", which leaves out " + election().describe(dropped) + " of a later closing";
    } else {
        cause += ", of which a ballot is invalid or gone";
    }
    begun.push_back(longest());
    return ask(decide,
               {Fault::usage, cause,
                "agree on one set with the other trustees; if an honest one has begun on another, "
                "a cheat can learn the votes in which the two differ"},
               begun);
}

template <ProtocolGroup G>
std::string Review<G>::doubts_of_closing() const {
    std::string doubts;
    const auto add = [&](const std::string& doubt) {
        doubts += (doubts.empty() ? "" : "; ") + doubt;
    };
    for (const auto& [closing, missing] : closings_.with_missing_ballots()) {
        add(election().describe(closing->post) + " lists what is not on the board: " + missing);
    }
    for (const std::string& name : ledger_.unread()) add(name + " cannot be read");
    return doubts;
}

template <ProtocolGroup G>
std::string Review<G>::describe(const BallotList& ballots) const {
    return "set " + to_hex(ballots.id(ceremony_.id())) + " (" + std::to_string(ballots.size()) +
           " ballots, closed by " + election().describe(closings_.signers(ballots), Role::trustee) +
           ", and begun by " + election().describe(closings_.openers(ballots), Role::trustee) + ")";
}

template <ProtocolGroup G>
BallotList Review<G>::ask(const Decide& decide, const Error& objection,
                          const std::vector<BallotList>& choices) const {
    std::map<Digest, const BallotList*> by_id;
    std::vector<Digest> ids;
    for (const BallotList& ballots : choices) {
        if (!box_.holds(ballots) || ballots.size() < election().rules().quorum) continue;
        const Digest id = ballots.id(ceremony_.id());
        if (by_id.emplace(id, &ballots).second) ids.push_back(id);
    }
    if (ids.empty()) throw Error(objection);
    return *by_id.at(decide(objection, ids));
}

template <ProtocolGroup G>
void Review<G>::note_left_out(const BallotList& ballots) {
    box_.note_uncounted(ballots);
    for (const auto& [closing, missing] : closings_.with_missing_ballots()) {
        ledger_.leave_out(*closing, "it lists what is not on the board: " + missing);
    }
    if (!closings_.is_agreed(ballots)) return;
    for (const Round round : {Round::shuffle, Round::opening}) {
        for (const Entry* entry : ledger_.entries(round)) {
            if (urn(ballots).bears(entry->post)) continue;
            const BallotList* other = closings_.origin_of(entry->post);
            if (other == nullptr || *other == ballots || !closings_.is_agreed(*other)) {
                ledger_.leave_out(*entry, "it is of other ballots than the trustees agreed on, or "
                                          "of a shuffle that is false or gone");
                continue;
            }
            const auto both = in_both(closings_.signers(ballots), closings_.signers(*other));
            ledger_.leave_out(*entry,
                              "it is of a second set that was agreed on; both were closed by " +
                                  election().describe(both, Role::trustee));
        }
    }
}

template <ProtocolGroup G>
Standing Review<G>::standing(const BallotList& ballots) {
    Standing standing{Round::encrypted_ballot};
    if (closings_.is_agreed(ballots)) {
        standing = urn(ballots).standing();
    } else if (!closings_.is_empty() && ballots.size() >= election().rules().quorum) {
        const std::vector<std::size_t> closers = closings_.signers(ballots);
        standing = {Round::closing, other_trustees(election(), closers),
                    election().rules().threshold - closers.size()};
    }
    standing.voters = ballots.voters();
    standing.ballots = ballots.id(ceremony_.id());
    return standing;
}

template class Review<Ristretto255>;
template class Review<Torus>;

} // namespace pkx::vote
