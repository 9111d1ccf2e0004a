#include "protocols/vote/trustees/ballot_box.hpp"

#include "groups/ristretto255.hpp"
#include "groups/torus.hpp"

namespace pkx::vote {
namespace {

/// Enough for a long product to be cheap, and few enough to bound the memory.
constexpr std::size_t bits_in_a_batch = 2048;

proofs::Range range_of(const Rules& rules) {
    return rules.options.empty() ? proofs::Range::up_to(rules.largest_number)
                                 : proofs::Range::one_of(rules.options.size());
}

} // namespace

template <ProtocolGroup G>
Post BallotBox<G>::ballot(const G& group, const Ledger& ledger, const Ceremony<G>& ceremony,
                          std::size_t voter, std::uint64_t answer, Rng& rng) {
    Post post = ledger.election().draft(Round::encrypted_ballot, voter);
    const proofs::RangeProofs<G> proofs(group, ceremony.key(), range_of(ledger.election().rules()));
    auto encrypted = proofs.encrypt(ledger.context_of(post), answer, rng);
    post.basis = ceremony.id();
    post.elements = std::move(encrypted.bits.encoding);
    post.proof = std::move(encrypted.proof);
    return post;
}

template <ProtocolGroup G>
BallotBox<G>::BallotBox(const G& group, Ledger& ledger, const Ceremony<G>& ceremony,
                        Progress& progress)
    : group_(group), ledger_(ledger),
      proofs_(group, ceremony.key(), range_of(ledger.election().rules())) {
    const std::vector<const Entry*> entries = ledger.entries(Round::encrypted_ballot);
    progress.expect(entries.size());
    for (std::span rest(entries); !rest.empty();) {
        const std::size_t size = std::min(rest.size(), bits_in_a_batch / proofs_.range().size());
        verify(rest.first(size), ceremony.id());
        progress.advance(size);
        rest = rest.subspan(size);
    }
}

template <ProtocolGroup G>
void BallotBox<G>::verify(std::span<const Entry* const> entries, const Digest& key) {
    const std::size_t size = proofs_.range().size();
    std::vector<Elements<G>> bits(entries.size());
    std::vector<proofs::Check<G>> checks(entries.size()); // an empty one passes
    std::vector<std::string> objections(entries.size());
    const Microseconds each(group_.power_cost().count() * static_cast<double>(size));
    parallel_for(entries.size(), each, [&](std::size_t i) {
        const Post& post = entries[i]->post;
        try {
            if (post.basis != key) throw damaged("it was made under another key");
            auto list = proofs::Ciphertexts<G>::read(group_, post.elements, size);
            checks[i] = proofs_.check(ledger_.context_of(post), list, post.proof);
            bits[i] = std::move(list.elements);
        } catch (const Error& error) {
            objections[i] = error.cause();
        }
    });
    for (const std::size_t i : proofs::failures_vartime(group_, checks)) {
        objections[i] = "it does not prove that it holds one answer in range, of that voter's own";
    }
    for (std::size_t i = 0; i < entries.size(); ++i) {
        if (objections[i].empty()) {
            valid_.emplace(entries[i], std::move(bits[i]));
        } else {
            ledger_.leave_out(*entries[i], objections[i]);
        }
    }
}

template <ProtocolGroup G>
bool BallotBox<G>::is_doubled(const Entry& entry) const {
    return ledger_.entries(Round::encrypted_ballot, entry.post.author).size() > 1;
}

template <ProtocolGroup G>
BallotList BallotBox<G>::countable() const {
    BallotList ballots;
    for (const auto& [entry, bits] : valid_) {
        if (!is_doubled(*entry)) ballots.add(*entry);
    }
    return ballots;
}

template <ProtocolGroup G>
bool BallotBox<G>::holds(const BallotList& ballots) const {
    const auto is_valid = [&](const Entry* entry) { return valid_.contains(entry); };
    const auto valid = std::ranges::count_if(ballots.entries(ledger_), is_valid);
    return static_cast<std::size_t>(valid) == ballots.size();
}

template <ProtocolGroup G>
void BallotBox<G>::note_uncounted(const BallotList& counted) const {
    for (const auto& [entry, bits] : valid_) {
        if (counted.holds(*entry)) continue;
        ledger_.leave_out(*entry, is_doubled(*entry)
                                      ? "it is doubled: that voter signed another ballot too"
                                      : "it is late: the trustees closed the vote without it");
    }
}

template <ProtocolGroup G>
proofs::Ciphertexts<G> BallotBox<G>::ciphertexts(const BallotList& ballots) const {
    const Election& election = ledger_.election();
    if (const std::string missing = ballots.describe_missing(ledger_); !missing.empty()) {
        throw Error(Fault::bad_input,
                    "the trustees closed the vote with what is no longer on the board: " + missing,
                    "have a trustee who closed it open again, which restores it");
    }
    Elements<G> answers;
    Elements<G> totals(2 * proofs_.range().size(), group_.identity());
    for (const Entry* entry : ballots.entries(ledger_)) {
        const auto found = valid_.find(entry);
        if (found == valid_.end()) {
            throw Error(Fault::bad_input,
                        "the trustees closed the vote with " + election.describe(entry->post) +
                            ", which is invalid",
                        "trust none who signed that closing, and hold a new election with others");
        }
        const Elements<G>& bits = found->second;
        if (election.rules().is_mixed) {
            std::ranges::move(proofs_.weigh_vartime(bits), std::back_inserter(answers));
            continue;
        }
        for (std::size_t j = 0; j < bits.size(); ++j)
            totals[j] = group_.multiply(totals[j], bits[j]);
    }
    if (election.rules().is_mixed)
        return proofs::Ciphertexts<G>::publish(group_, std::move(answers));
    if (election.rules().options.empty()) totals = proofs_.weigh_vartime(totals);
    return proofs::Ciphertexts<G>::publish(group_, std::move(totals));
}

template class BallotBox<Ristretto255>;
template class BallotBox<Torus>;

} // namespace pkx::vote
