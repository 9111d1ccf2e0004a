#include "protocols/vote/trustees/steps.hpp"

#include "core/topic.hpp"
#include "protocols/vote/trustees/keeping.hpp"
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

/// A voter sees too little of the board to know that a new election would reveal nothing.
template <ProtocolGroup G>
Ceremony<G> ceremony_for_voter(const G& group, Ledger& ledger) {
    try {
        return Ceremony<G>(group, ledger);
    } catch (const Error& error) {
        if (error.fault() != Fault::bad_input) throw;
        throw Error(error.fault(), error.cause(),
                    "tell the trustees; if a post was taken off the board, they restore it by "
                    "repeating the setup");
    }
}

/// One trustee at work on one ledger.
template <ProtocolGroup G>
class Trustee {
public:
    Trustee(const G& group, Ledger& ledger, const SecretKey& key, State& state,
            const Outlet& outlet, Rng& rng)
        : group_(group), ledger_(ledger), election_(ledger.election()), key_(key), state_(state),
          outlet_(outlet), rng_(coins_of(election_, key, rng).stream()),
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
            // Even for a key that is ready, since the others need it to open.
            const Post dealing = ceremony.dealing(index_, secrets_);
            if (ledger_.find(Round::dealing, index_, dealing.digest()) == nullptr) {
                post(dealing);
                continue;
            }
            if (!pending) {
                (void)keep_key(ceremony);
                outlet_.store(state_);
                return {Round::encrypted_ballot};
            }
            if (pending->next == Round::dealing ||
                std::ranges::count(pending->awaited, index_) == 0) {
                return *pending;
            }
            const Post verdict = ceremony.verdict(index_, secrets_, rng_);
            // A second commitment by anyone will then show as doubled, so one key is confirmed.
            if (verdict.round == Round::confirmation) (void)keep_key(ceremony);
            post(verdict);
        }
    }

    Standing open(const NamedSet& named, const Refuse& refuse, Progress& progress) {
        const Ceremony<G> ceremony(group_, ledger_);
        require_key(election_, ceremony);
        const Scalar share = keep_key(ceremony);
        outlet_.store(state_);
        Review<G> review(group_, ledger_, ceremony, progress);
        Closings& closings = review.closings();
        const BallotList ballots =
            state_.opened.empty() ? review.choose(named, refuse) : opened(closings);
        if (const std::string id = to_hex(ballots.id(ceremony.id())); named && *named != id) {
            throw Error(Fault::usage, "the set that you named is not the one that was decrypted",
                        "name no set, to go on with set " + id);
        }
        review.note_left_out(ballots);
        require_quorum(ballots);
        Urn<G>& urn = review.urn(ballots);
        keep(state_, election_, ballots.entries(ledger_));
        outlet_.store(state_);
        if (!closings.is_agreed(ballots) &&
            std::ranges::count(closings.signers(ballots), index_) == 0) {
            Post closing = election_.draft(Round::closing, index_);
            closing.basis = ceremony.id();
            closing.elements = ballots.encode();
            closings.take(post(closing));
        }
        if (const std::optional<Post> shuffle = urn.shuffle(index_, rng_)) urn.take(post(*shuffle));
        if (closings.is_agreed(ballots)) {
            // Or one who has seen the result could withdraw a post that it rests on.
            keep(state_, election_, closings.posts(ballots));
            keep(state_, election_, urn.posts());
            if (urn.awaits_opening(index_)) {
                state_.opened = ballots.encode();
                urn.take(post(urn.opening(index_, share, rng_)));
            } else {
                outlet_.store(state_);
            }
        }
        return review.standing(ballots);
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
        if (post.round == Round::closing || post.round == Round::opening) {
            const Entry entry{"", post, post.digest()};
            keep(state_, election_, std::array{&entry});
        }
        outlet_.store(state_);
        std::string name = outlet_.post(post);
        return ledger_.add({std::move(name), std::move(post)});
    }

    /// Returns the trustee's share.
    Scalar keep_key(const Ceremony<G>& ceremony) {
        auto share = ceremony.share(index_, secrets_);
        keep(state_, election_, ceremony.posts());
        keep(state_, election_, share.dealings);
        return std::move(share.value);
    }

    [[nodiscard]] BallotList opened(const Closings& closings) const {
        BallotList own = BallotList::decode(election_, state_.opened);
        if (closings.is_agreed(own) || closings.agreed().empty()) return own;
        throw Error(Fault::usage,
                    "you have decrypted one set of ballots, and this board asks for another",
                    "compare boards with the other trustees; two totals would reveal the votes in "
                    "which they differ");
    }

    void require_quorum(const BallotList& ballots) const {
        const std::size_t quorum = election_.rules().quorum;
        if (ballots.size() >= quorum) return;
        throw Error(
            Fault::usage,
            "only " + std::to_string(ballots.size()) + " of " + std::to_string(election_.size()) +
                " voters have a ballot that counts, and the quorum is " + std::to_string(quorum),
            "wait for more ballots, and find out whether any was taken off the board",
            Topic::board_status);
    }

    const G& group_;
    Ledger& ledger_;
    const Election& election_;
    const SecretKey& key_;
    State& state_;
    const Outlet& outlet_;
    Rng rng_;
    std::size_t index_;
    Rng stream_; ///< the same on every run, so that a lost commitment can be made again
    proofs::Dealer secrets_;
    Post commitment_;
};

Standing verify_board(Ledger& ledger, bool wants_result, Progress& progress) {
    return elgamal::visit_group(ledger.election().scheme(), [&](const auto& group) {
        const Ceremony ceremony(group, ledger);
        if (ceremony.pending()) return *ceremony.pending();
        Review review(group, ledger, ceremony, progress);
        const BallotList ballots = review.leading();
        review.note_left_out(ballots);
        Standing standing = review.standing(ballots);
        if (standing.is_open && wants_result)
            standing.result = review.urn(ballots).result(progress);
        return standing;
    });
}

} // namespace

void restore(Ledger& ledger, const State& state, const Publish& publish) {
    for (Post& post : kept_posts(state, ledger.election())) {
        const Digest digest = post.digest();
        if (ledger.find(post.round, post.author, digest) != nullptr) continue;
        ledger.election().authenticate(post, digest);
        std::string name = publish(post);
        ledger.add({std::move(name), std::move(post)});
    }
}

Standing set_up(Ledger& ledger, const SecretKey& key, State& state, const Outlet& outlet,
                Rng& rng) {
    return elgamal::visit_group(ledger.election().scheme(), [&](const auto& group) {
        return Trustee(group, ledger, key, state, outlet, rng).set_up();
    });
}

void require_voting(Ledger& ledger, State& state) {
    const Digest key = elgamal::visit_group(ledger.election().scheme(), [&](const auto& group) {
        const auto ceremony = ceremony_for_voter(group, ledger);
        require_key(ledger.election(), ceremony);
        keep(state, ledger.election(), ceremony.posts());
        return ceremony.id();
    });
    if (Closings(ledger, key).agreed().empty()) return;
    throw Error(Fault::usage, "the trustees have closed the vote",
                "it is too late to be sure that a ballot counts, so none was posted");
}

Post cast(Ledger& ledger, const SecretKey& key, std::uint64_t answer, Rng& rng) {
    const Election& election = ledger.election();
    const std::size_t voter = election.index_of(key.fingerprint());
    Rng coins = coins_of(election, key, rng).add(answer).stream();
    Post post = elgamal::visit_group(election.scheme(), [&]<class G>(const G& group) {
        const auto ceremony = ceremony_for_voter(group, ledger);
        require_key(election, ceremony);
        return BallotBox<G>::ballot(group, ledger, ceremony, voter, answer, coins);
    });
    post.signature = Signer(key).sign(post.digest(), rng);
    return post;
}

Standing open(Ledger& ledger, const SecretKey& key, State& state, const Outlet& outlet,
              const Refuse& refuse, Rng& rng, Progress& progress, const NamedSet& named) {
    return elgamal::visit_group(ledger.election().scheme(), [&](const auto& group) {
        return Trustee(group, ledger, key, state, outlet, rng).open(named, refuse, progress);
    });
}

Standing audit(Ledger& ledger, Progress& progress) {
    return verify_board(ledger, false, progress);
}

Standing count(Ledger& ledger, Progress& progress) {
    return verify_board(ledger, true, progress);
}

std::string describe_wait(const Election& election, const Standing& standing) {
    const std::string trustees = election.describe(standing.awaited, Role::trustee);
    return "the " + name_of(standing.next) + " of " +
           (standing.needed == standing.awaited.size()
                ? trustees
                : "any " + std::to_string(standing.needed) + " of " + trustees);
}

} // namespace pkx::vote
