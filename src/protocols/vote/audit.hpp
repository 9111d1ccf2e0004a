// Verifying a board's proofs, which needs no secret.
#pragma once

#include "protocols/vote/board.hpp"
#include "protocols/vote/proofs.hpp"

#include <mutex>

namespace pkx::vote {

/// What the verified rounds of a board establish.
template <ProtocolGroup G>
class Audit {
public:
    using Element = typename G::Element;

    /// Verifies the first `round_count` rounds.
    Audit(const G& group, const Board& board, std::size_t round_count, Progress& progress)
        : group_(group), size_(board.election().size()), keys_(size_), received_(size_),
          ballots_(size_), locks_(size_),
          f_(group.hash_to_element(Hash("vote-generator").add(board.election().id()))),
          inverse_f_(group.invert(f_)) {
        std::ranges::fill(received_, group.identity());
        progress.expect(size_);
        const auto verify = [&](Round round, std::size_t powers, void (Audit::*take)(const Post&)) {
            if (index_of(round) >= round_count) return;
            const Microseconds each(group.power_cost().count() * static_cast<double>(powers));
            board.verify_round(round, each, [&](const Post& post) {
                (this->*take)(post);
                if (round == Round::preparation) progress.advance(1); // nearly all of the work
            });
        };
        verify(Round::registration, 2, &Audit::take_registration);
        verify(Round::preparation, 2 * size_, &Audit::take_preparation);
        verify(Round::ballot, 8, &Audit::take_ballot);
    }

    /// The generator that votes are powers of. Nobody knows its logarithm.
    [[nodiscard]] const Element& f() const { return f_; }
    /// g^a_j for each voter j.
    [[nodiscard]] const Elements<G>& keys() const { return keys_; }
    /// g^(a_j t_j), the product of the shares sent to voter j. The t_j add up to zero.
    [[nodiscard]] const Elements<G>& received() const { return received_; }
    /// g^t_j f^b_j.
    [[nodiscard]] const Elements<G>& ballots() const { return ballots_; }

    [[nodiscard]] typename Proofs<G>::BallotClaim claim(std::size_t voter,
                                                        const Element& ballot) const {
        return {keys_[voter], received_[voter], {ballot, group_.multiply(ballot, inverse_f_)}};
    }

private:
    [[nodiscard]] Proofs<G> proofs(const Post& post) const { return {group_, post.statement()}; }

    void take_registration(const Post& post) {
        const Element& key = keys_[post.author] = read_list(group_, post.elements, 1).front();
        // Its shares would all be 1, whatever their exponents, and any ballot would pass.
        if (equal_vartime(group_, key, group_.identity())) throw damaged("its key is the identity");
        if (!proofs(post).verify_key(key, post.proof)) {
            throw damaged("it does not prove knowledge of its key");
        }
    }

    void take_preparation(const Post& post) {
        const Elements<G> shares = read_list(group_, post.elements, size_);
        if (!proofs(post).verify_shares(keys_, shares, post.proof)) {
            throw damaged("it does not prove that its shares add up to zero");
        }
        for (std::size_t j = 0; j < size_; ++j) {
            const std::scoped_lock lock(locks_[j]);
            received_[j] = group_.multiply(received_[j], shares[j]);
        }
    }

    void take_ballot(const Post& post) {
        const Element& ballot = ballots_[post.author] = read_list(group_, post.elements, 1).front();
        if (!proofs(post).verify_ballot(claim(post.author, ballot), post.proof)) {
            throw damaged("it does not prove that its vote is 0 or 1");
        }
    }

    const G& group_;
    std::size_t size_;
    Elements<G> keys_;
    Elements<G> received_;
    Elements<G> ballots_;
    std::vector<std::mutex> locks_; ///< for received_
    Element f_;
    Element inverse_f_;
};

} // namespace pkx::vote
