#include "protocols/vote/trustees/steps.hpp"

#include "core/topic.hpp"
#include "protocols/vote/trustees/review.hpp"
#include "schemes/elgamal/keys.hpp"

namespace pkx::vote {
namespace {

/// Hedged, so that a generator that others can predict gives nothing away.
Hash coins_of(const Election& election, const SecretKey& key, Rng& rng) {
    return Hash("vote-coins").add(key.bytes()).add(election.id()).add(rng.draw<Seed>().view());
}

template <ProtocolGroup G>
void require_key(const Election& election, const Ceremony<G>& ceremony) {
    if (!ceremony.pending()) return;
    throw Error(Fault::usage,
                "the trustees' key is not ready: it awaits " +
                    describe_wait(election, *ceremony.pending()),
                "try again once every trustee has finished the setup", Topic::board_status);
}

/// One trustee at work on one ledger.
template <ProtocolGroup G>
class Trustee {
public:
    Trustee(const G& group, Ledger& ledger, const SecretKey& key, State& state,
            const Publish& publish, Rng& rng)
        : group_(group), ledger_(ledger), election_(ledger.election()), key_(key), state_(state),
          publish_(publish), rng_(coins_of(election_, key, rng).stream()),
          index_(election_.index_of(key.fingerprint(), Role::trustee)),
          stream_(secret_stream(election_, key, state)),
          secrets_(group.scalars(), election_.rules().threshold, stream_),
          commitment_(Ceremony<G>::commitment(group, ledger, index_, secrets_, stream_)) {
        const auto posted = ledger.entries(Round::commitment, index_);
        if (!posted.empty() && std::ranges::none_of(posted, [&](const Entry* entry) {
                return entry->post.elements == commitment_.elements;
            })) {
            throw wrong_state("the state is not the one behind this trustee's commitment");
        }
    }

    Standing set_up() {
        if (ledger_.entries(Round::commitment, index_).empty()) post(commitment_);
        for (;;) {
            const Ceremony<G> ceremony(group_, ledger_);
            const std::optional<Standing>& pending = ceremony.pending();
            if (pending && pending->next == Round::commitment) return *pending;
            require_own(ceremony);
            // Even for a key that is ready, since the others need it to open.
            const Post dealing = ceremony.dealing(index_, secrets_);
            if (ledger_.find(Round::dealing, index_, dealing.digest()) == nullptr) {
                post(dealing);
                continue;
            }
            if (!pending) return {Round::encrypted_ballot};
            if (pending->next == Round::dealing ||
                std::ranges::count(pending->awaited, index_) == 0) {
                return *pending;
            }
            const Post verdict = ceremony.verdict(index_, secrets_, rng_);
            if (verdict.round == Round::confirmation) state_.confirmed = verdict.elements;
            post(verdict);
        }
    }

    Standing open(const Objection& object, Progress& progress) {
        const Ceremony<G> ceremony(group_, ledger_);
        require_key(election_, ceremony);
        require_own(ceremony);
        const Scalar share = ceremony.share(index_, secrets_);
        Review<G> review(group_, ledger_, ceremony, progress);
        const BallotList ballots = choose(review, object);
        Urn<G>& urn = review.urn(ballots);
        if (!review.is_agreed(ballots) &&
            std::ranges::count(review.closings().signers(ballots), index_) == 0) {
            Post closing = election_.draft(Round::closing, index_);
            closing.basis = ceremony.id();
            state_.closed = closing.elements = ballots.encode();
            review.closings().take(post(closing));
        }
        if (const std::optional<Post> shuffle = urn.shuffle(index_, rng_)) urn.take(post(*shuffle));
        if (review.is_agreed(ballots) && urn.awaits_opening(index_)) {
            state_.opened = ballots.encode();
            urn.take(post(urn.opening(index_, share, rng_)));
        }
        return review.conclude(ballots);
    }

private:
    static Rng secret_stream(const Election& election, const SecretKey& key, const State& state) {
        state.require_for(election, key.fingerprint());
        return Hash("vote-trustee")
            .add(election.id())
            .add(key.bytes())
            .add(state.seed.view())
            .stream();
    }

    const Entry& post(Post post) {
        post.signature = Signer(key_).sign(post.digest(), rng_);
        std::string name = publish_(state_, post);
        return ledger_.add({std::move(name), std::move(post)});
    }

    void require_own(const Ceremony<G>& ceremony) const {
        const Bytes& confirmed = state_.confirmed;
        if (confirmed.empty() || std::ranges::equal(confirmed, ceremony.commitments())) return;
        std::vector<std::size_t> changed;
        for (std::size_t at = 0; at < std::min(confirmed.size(), ceremony.commitments().size());
             ++at) {
            if (confirmed[at] != ceremony.commitments()[at]) changed.push_back(at / sizeof(Digest));
        }
        changed.erase(std::unique(changed.begin(), changed.end()), changed.end());
        throw Error(Fault::usage,
                    "you confirmed another key than this board holds: a second commitment was "
                    "signed by " +
                        election_.describe(changed, Role::trustee),
                    "restore the first from a copy of the board, or create a new election");
    }

    /// The ballots to work on, if the state allows any.
    BallotList choose(Review<G>& review, const Objection& object) const {
        BallotList offered = review.ballots();
        if (!state_.opened.empty()) {
            BallotList opened = BallotList::decode(election_, state_.opened);
            if (const std::string missing = opened.describe_missing(ledger_); !missing.empty()) {
                throw ballots_removed("you opened", missing);
            }
            if (offered == opened || !review.is_agreed(offered)) return opened;
            throw Error(Fault::usage,
                        "you have opened one set of ballots, and this board asks for another",
                        "compare boards with the other trustees; two totals would reveal the votes "
                        "in which they differ");
        }
        if (review.is_agreed(offered)) return offered;

        const BallotList closed = BallotList::decode(election_, state_.closed);
        if (const std::string missing = closed.describe_missing(ledger_); !missing.empty()) {
            object(ballots_removed("you closed", missing));
        }
        for (const auto& [closing, missing] : review.closings().with_missing_ballots()) {
            object(ballots_removed(
                election_.describe(closing->post.author, Role::trustee) + " closed", missing));
        }
        const std::size_t quorum = election_.rules().quorum;
        if (offered.size() >= quorum) return offered;
        (void)review.conclude(offered);
        throw Error(
            Fault::usage,
            "only " + std::to_string(offered.size()) + " of " + std::to_string(election_.size()) +
                " voters have a ballot that counts, and the quorum is " + std::to_string(quorum),
            "wait for more ballots, and find out whether any was taken off the board",
            Topic::board_status);
    }

    const G& group_;
    Ledger& ledger_;
    const Election& election_;
    const SecretKey& key_;
    State& state_;
    const Publish& publish_;
    Rng rng_;
    std::size_t index_;
    Rng stream_; ///< the same on every run, so that a lost commitment can be made again
    proofs::Dealer secrets_;
    Post commitment_;
};

} // namespace

Standing set_up(Ledger& ledger, const SecretKey& key, State& state, const Publish& publish,
                Rng& rng) {
    return elgamal::visit_group(ledger.election().scheme(), [&](const auto& group) {
        return Trustee(group, ledger, key, state, publish, rng).set_up();
    });
}

void require_voting(Ledger& ledger) {
    const Digest key = elgamal::visit_group(ledger.election().scheme(), [&](const auto& group) {
        const Ceremony ceremony(group, ledger);
        require_key(ledger.election(), ceremony);
        return ceremony.id();
    });
    if (Closings(ledger, key).agreed().empty()) return;
    throw Error(Fault::usage, "the trustees have closed the vote",
                "a ballot would no longer count, so none was posted");
}

Post cast(Ledger& ledger, const SecretKey& key, std::uint64_t answer, Rng& rng) {
    const Election& election = ledger.election();
    const std::size_t voter = election.index_of(key.fingerprint());
    Rng coins = coins_of(election, key, rng).add(answer).stream();
    Post post = elgamal::visit_group(election.scheme(), [&]<class G>(const G& group) {
        const Ceremony ceremony(group, ledger);
        require_key(election, ceremony);
        return BallotBox<G>::ballot(group, ledger, ceremony, voter, answer, coins);
    });
    post.signature = Signer(key).sign(post.digest(), rng);
    return post;
}

Standing open(Ledger& ledger, const SecretKey& key, State& state, const Publish& publish,
              const Objection& object, Rng& rng, Progress& progress) {
    return elgamal::visit_group(ledger.election().scheme(), [&](const auto& group) {
        return Trustee(group, ledger, key, state, publish, rng).open(object, progress);
    });
}

Standing audit(Ledger& ledger, Progress& progress) {
    return elgamal::visit_group(ledger.election().scheme(), [&](const auto& group) {
        const Ceremony ceremony(group, ledger);
        if (ceremony.pending()) return *ceremony.pending();
        Review review(group, ledger, ceremony, progress);
        return review.conclude(review.ballots());
    });
}

std::string describe_wait(const Election& election, const Standing& standing) {
    const std::string trustees = election.describe(standing.awaited, Role::trustee);
    return "the " + name_of(standing.next) + " of " +
           (standing.needed == standing.awaited.size()
                ? trustees
                : "any " + std::to_string(standing.needed) + " of " + trustees);
}

} // namespace pkx::vote
