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

void add_doubt(std::string& doubts, const std::string& doubt) {
    if (!doubt.empty()) doubts += (doubts.empty() ? "" : "; ") + doubt;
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
std::vector<const Entry*> Review<G>::left_out_by(const BallotList& ballots) const {
    std::vector<const Entry*> others = countable_.entries(ledger_);
    std::erase_if(others, [&](const Entry* ballot) { return ballots.holds(*ballot); });
    return others;
}

template <ProtocolGroup G>
BallotList Review<G>::longest() const {
    // A closing never lapses, so a cheat could complete an old one. Any other ballot supersedes it.
    for (const BallotList& ballots : closings_.agreed()) {
        if (box_.holds(ballots) && left_out_by(ballots).empty()) return ballots;
    }
    return countable_;
}

template <ProtocolGroup G>
BallotList Review<G>::leading() {
    if (std::optional<BallotList> ballots = opened()) return std::move(*ballots);
    // Each throws if one of its ballots is gone or invalid.
    for (const BallotList& ballots : closings_.agreed()) (void)urn(ballots);
    std::vector<BallotList> begun = closings_.begun();
    std::erase_if(begun, [&](const BallotList& ballots) { return !closings_.is_agreed(ballots); });
    return begun.size() == 1 ? begun.front() : longest();
}

template <ProtocolGroup G>
BallotList Review<G>::choose(const NamedSet& named, const Refuse& refuse) {
    if (std::optional<BallotList> ballots = opened()) return std::move(*ballots);
    if (named) {
        if (std::optional<BallotList> ballots = find(*named)) return std::move(*ballots);
    }
    std::vector<BallotList> choices = closings_.begun();
    const std::optional<Error> found = objection(choices);
    if (found || choices.empty()) choices.push_back(longest());
    if (!found && !named) return choices.front();

    const Error error = found.value_or(
        Error(Fault::usage, "the set that you named is not a valid set of ballots on this board",
              "compare boards with the other trustees"));
    std::vector<Offer> offers;
    for (const BallotList& ballots : choices) {
        const Digest id = ballots.id(ceremony_.id());
        if (!can_work_on(ballots) || std::ranges::count(offers, id, &Offer::id) != 0) continue;
        offers.push_back({id, contents_of(ballots)});
    }
    if (!offers.empty()) refuse(error, offers);
    throw Error(error);
}

template <ProtocolGroup G>
bool Review<G>::can_work_on(const BallotList& ballots) const {
    return box_.holds(ballots) && ballots.size() >= election().rules().quorum;
}

template <ProtocolGroup G>
std::optional<BallotList> Review<G>::find(const std::string& id) const {
    std::vector<BallotList> lists = closings_.proposed();
    lists.push_back(countable_);
    for (const BallotList& ballots : lists) {
        if (to_hex(ballots.id(ceremony_.id())) == id && can_work_on(ballots)) return ballots;
    }
    return std::nullopt;
}

template <ProtocolGroup G>
std::optional<Error> Review<G>::objection(std::span<const BallotList> begun) const {
    std::string doubts = doubts_of_begun(begun);
    add_doubt(doubts, doubts_of_openings());
    const std::string missing = doubts_of_ballots();
    if (!doubts.empty()) {
        add_doubt(doubts, missing);
        return Error(Fault::usage, doubts,
                     "have those who began open again, which restores what they relied on, or "
                     "agree on one set with the other trustees; if an honest one has begun on "
                     "another, a cheat can learn the votes in which the two differ");
    }
    if (missing.empty()) return std::nullopt;
    return Error(Fault::usage, "to go on now may leave a ballot out: " + missing,
                 "have those trustees open again, or those voters cast the same choice again");
}

template <ProtocolGroup G>
std::string Review<G>::doubts_of_begun(std::span<const BallotList> begun) const {
    if (begun.empty()) return "";
    const BallotList& first = begun.front();
    std::string cause = "decryption has begun on " + describe(first);
    if (begun.size() > 1) {
        for (const BallotList& other : begun.subspan(1)) cause += ", and on " + describe(other);
        return cause;
    }
    if (!box_.holds(first)) return cause + ", of which a ballot is invalid or gone";
    if (!closings_.is_agreed(first)) return cause + ", which has too few closings on the board";
    // A ballot that no trustee has listed is late, or any voter could now hold up the count.
    std::vector<std::size_t> voters;
    for (const Entry* ballot : left_out_by(first)) {
        if (closings_.lists(*ballot)) voters.push_back(ballot->post.author);
    }
    if (voters.empty()) return "";
    return cause + ", which leaves out " + election().describe(voters) +
           ", whom another closing lists";
}

template <ProtocolGroup G>
std::string Review<G>::doubts_of_openings() const {
    std::string doubts;
    for (const Entry* opening : closings_.untraced()) {
        add_doubt(doubts, election().describe(opening->post) +
                              " is of a set that no closing on the board leads to");
    }
    return doubts;
}

template <ProtocolGroup G>
std::string Review<G>::doubts_of_ballots() const {
    std::string doubts;
    for (const auto& [closing, missing] : closings_.with_missing_ballots()) {
        add_doubt(doubts, election().describe(closing->post) +
                              " lists what is not on the board: " + missing);
    }
    for (const std::string& name : ledger_.unread()) add_doubt(doubts, name + " cannot be read");
    return doubts;
}

template <ProtocolGroup G>
std::string Review<G>::contents_of(const BallotList& ballots) const {
    std::vector<std::size_t> voters;
    for (const Entry* ballot : left_out_by(ballots)) voters.push_back(ballot->post.author);
    return std::to_string(ballots.size()) + " ballots" +
           (voters.empty() ? "" : ", without " + election().describe(voters));
}

template <ProtocolGroup G>
std::string Review<G>::describe(const BallotList& ballots) const {
    return "set " + to_hex(ballots.id(ceremony_.id())) + " (" + std::to_string(ballots.size()) +
           " ballots, closed by " + election().describe(closings_.signers(ballots), Role::trustee) +
           ", and begun by " + election().describe(closings_.openers(ballots), Role::trustee) + ")";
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
