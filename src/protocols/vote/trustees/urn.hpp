// One list of ballots on its way to a result: through shuffles, if the election is mixed, and then
// the trustees' openings.
//
// Shuffles form a tree, since trustees may work at the same time, or cheat. Any path through the
// threshold of trustees has an honest one, and all hold the same answers. So it is safe to open
// several, and an absent or false mixer holds nobody up.
#pragma once

#include "protocols/proofs/decryption.hpp"
#include "protocols/vote/trustees/ballot_box.hpp"

#include <deque>

namespace pkx::vote {

template <ProtocolGroup G>
class Urn {
public:
    /// Verifies the shuffles and openings that rest on these ballots, and names the false ones.
    Urn(const G& group, Ledger& ledger, const Ceremony<G>& ceremony, const BallotBox<G>& box,
        BallotList ballots);

    /// Whether the post rests on these ballots, or on a true shuffle of them.
    [[nodiscard]] bool bears(const Post& post) const;
    /// For a new shuffle or opening.
    void take(const Entry& entry);

    /// Those who have opened the list that is nearest to a result.
    [[nodiscard]] std::vector<std::size_t> openers() const;
    /// The shuffles that lead to that list, and its true openings.
    [[nodiscard]] std::vector<const Entry*> posts() const { return best().posts; }
    [[nodiscard]] bool is_open() const { return best().parts.size() >= rules_.threshold; }
    /// What is still to do, were the ballots agreed on.
    [[nodiscard]] Standing standing() const;
    /// It must be open.
    [[nodiscard]] Result result(Progress& progress) const;

    /// An unsigned post, if the trustee's shuffle would bring the result nearer.
    [[nodiscard]] std::optional<Post> shuffle(std::size_t trustee, Rng& rng) const;
    /// Whether enough trustees have shuffled, and this one has yet to open.
    [[nodiscard]] bool awaits_opening(std::size_t trustee) const;
    /// An unsigned post.
    [[nodiscard]] Post opening(std::size_t trustee, const Scalar& share, Rng& rng) const;

private:
    struct Pile {
        Digest id; ///< the ballots' own, or the last shuffle's digest
        proofs::Ciphertexts<G> list;
        std::vector<std::size_t> mixers;
        std::vector<const Entry*> posts; ///< one of each mixer, and then one for each part
        typename proofs::Decryption<G>::Parts parts;
    };

    void take_shuffle(const Pile& pile, const Entry& entry);
    void take_opening(Pile& pile, const Entry& entry);
    [[nodiscard]] bool is_ready(const Pile& pile) const {
        return pile.mixers.size() == (rules_.is_mixed ? rules_.threshold : 0);
    }
    [[nodiscard]] const Pile& best() const;

    const G& group_;
    Ledger& ledger_;
    const Rules& rules_;
    const Ceremony<G>& ceremony_;
    BallotList ballots_;
    std::deque<Pile> piles_;
};

} // namespace pkx::vote
