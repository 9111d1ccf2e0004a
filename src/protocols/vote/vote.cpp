#include "protocols/vote/vote.hpp"

#include "protocols/vote/audit.hpp"
#include "schemes/elgamal/keys.hpp"

namespace pkx::vote {
namespace {

Scalar exponent_of(const ScalarField& field, const Election& election, const SecretKey& key,
                   const State& state) {
    state.require_for(election, key.fingerprint());
    Rng stream =
        Hash("vote-exponent").add(election.id()).add(key.bytes()).add(state.seed.view()).stream();
    return field.random(stream);
}

/// Verifies the earlier rounds, lets fill(group, audit, post, coins) write the elements and the
/// proof, and signs.
template <class Fill>
Post make_post(const Board& board, Round round, const SecretKey& key, Rng& rng, Progress& progress,
               const Fill& fill) {
    const Election& election = board.election();
    Post post = election.draft(round, require_turn(board, round, key.fingerprint()));
    elgamal::visit_group(election.scheme(), [&](const auto& group) {
        const Audit audit(group, board, index_of(round), progress);
        post.basis = board.basis(round);
        // Hedged, so that a generator that others can predict does not give the vote away.
        Hash coins("vote-coins");
        coins.add(key.bytes()).add(post.statement().digest()).add(rng.draw<Seed>().view());
        fill(group, audit, post, coins);
    });
    post.signature = Signer(key).sign(post.digest(), rng);
    return post;
}

} // namespace

std::size_t require_turn(const Board& board, Round round, const Fingerprint& key) {
    const std::size_t voter = board.election().index_of(key);
    if (!board.has(round, voter)) return voter;
    throw already_posted(board.election(), round, voter);
}

Post register_voter(const Board& board, const SecretKey& key, const State& state, Rng& rng) {
    const auto fill = [&]<class G>(const G& group, const Audit<G>& /*audit*/, Post& post,
                                   Hash& coins) {
        const Scalar a = exponent_of(group.scalars(), board.election(), key, state);
        Elements<G> list{power(group, group.generator(), a)};
        post.elements = publish_list(group, list);
        Rng nonces = coins.add(bytes_of(a.limbs())).stream();
        post.proof = Proofs(group, post.statement()).prove_key(a, nonces);
    };
    return make_post(board, Round::registration, key, rng, Progress::ignored(), fill);
}

Post prepare(const Board& board, const SecretKey& key, Rng& rng) {
    const auto fill = [&]<class G>(const G& group, const Audit<G>& audit, Post& post, Hash& coins) {
        Rng secrets = coins.stream();
        const std::vector<Scalar> s = shares_of_zero(group.scalars(), audit.keys().size(), secrets);
        std::vector<Product<typename G::Element>> batch;
        for (std::size_t j = 0; j < s.size(); ++j) batch.push_back({{audit.keys()[j], s[j]}});
        Elements<G> shares = group.products(batch);
        post.elements = publish_list(group, shares);
        post.proof = Proofs(group, post.statement()).prove_shares(audit.keys(), s, secrets);
    };
    return make_post(board, Round::preparation, key, rng, Progress::ignored(), fill);
}

Post cast(const Board& board, const SecretKey& key, const State& state, ct::Mask is_yes, Rng& rng,
          Progress& progress) {
    const auto fill = [&]<class G>(const G& group, const Audit<G>& audit, Post& post, Hash& coins) {
        const ScalarField& field = group.scalars();
        const Scalar a = exponent_of(field, board.election(), key, state);
        // The verdict is the same for every voter who goes on to cast.
        if (!ct::declassify(
                group.equal(power(group, group.generator(), a), audit.keys()[post.author]))) {
            throw wrong_state("the state is not the one behind this voter's registration");
        }
        const auto mask = power(group, audit.received()[post.author], field.invert(a));
        Elements<G> ballot{group.select(is_yes, group.multiply(mask, audit.f()), mask)};
        post.elements = publish_list(group, ballot);
        Rng nonces = coins.add(bytes_of(a.limbs())).add(is_yes.bits()).stream();
        post.proof = Proofs(group, post.statement())
                         .prove_ballot(audit.claim(post.author, ballot[0]), a, is_yes, nonces);
    };
    return make_post(board, Round::ballot, key, rng, progress, fill);
}

std::size_t count(const Board& board, Progress& progress) {
    return elgamal::visit_group(board.election().scheme(), [&](const auto& group) {
        const Audit audit(group, board, rounds.size(), progress);
        auto product = group.identity();
        for (const auto& ballot : audit.ballots()) product = group.multiply(product, ballot);
        // The masks have cancelled, which leaves f to the number of yes votes.
        auto candidate = group.identity();
        for (std::size_t yes = 0; yes <= audit.ballots().size(); ++yes) {
            if (equal_vartime(group, candidate, product)) return yes;
            candidate = group.multiply(candidate, audit.f());
        }
        throw Error(Fault::bad_input, "every proof passes, yet the ballots add up to no count",
                    "someone has broken the group; hold a new election in a stronger one");
    });
}

} // namespace pkx::vote
