// Making the joint key through the board. Every trustee commits, then deals, then confirms or
// complains.
#pragma once

#include "protocols/proofs/threshold.hpp"
#include "protocols/vote/trustees/ledger.hpp"
#include "protocols/vote/trustees/standing.hpp"

namespace pkx::vote {

template <ProtocolGroup G>
class Ceremony {
public:
    using Element = typename G::Element;

    /// Verifies the ledger's posts of the setup. Until all have confirmed one key, a trustee who
    /// cheats ends the election, with a bad-input Error. After that, nothing posted can change it.
    Ceremony(const G& group, Ledger& ledger);

    /// Empty once the key is ready.
    [[nodiscard]] const std::optional<Standing>& pending() const { return pending_; }

    // These need every commitment.

    /// Their hash: the basis of every post that depends on the key.
    [[nodiscard]] const Digest& id() const { return id_; }
    [[nodiscard]] const Element& key() const { return joint_.front(); }
    [[nodiscard]] Element public_share(std::size_t trustee) const {
        return generation_.public_share_vartime(joint_, trustee);
    }

    /// An unsigned post, like the two below.
    [[nodiscard]] static Post commitment(const G& group, const Ledger& ledger, std::size_t trustee,
                                         const proofs::Dealer& secrets, Rng& rng);
    [[nodiscard]] Post dealing(std::size_t trustee, const proofs::Dealer& secrets) const;
    /// A confirmation, or else a complaint. It needs every dealing.
    [[nodiscard]] Post verdict(std::size_t trustee, const proofs::Dealer& secrets, Rng& rng) const;

    /// The posts that the key rests on so far.
    [[nodiscard]] std::vector<const Entry*> posts() const;

    /// A trustee's share of the joint secret, and where it came from.
    struct Share {
        Scalar value;
        std::vector<const Entry*> dealings;
    };
    [[nodiscard]] Share share(std::size_t trustee, const proofs::Dealer& secrets) const;

private:
    using Commitment = typename proofs::KeyGeneration<G>::Commitment;
    struct Received {
        const Entry* dealing;
        Scalar share;
    };

    [[nodiscard]] std::optional<Bytes> confirmed_by_all() const;
    void adopt(std::span<const Entry* const> commitments);
    void adopt_confirmed(ByteView digests);
    void follow_setup();
    [[nodiscard]] bool awaits(Round round);
    /// Those that rest on the commitments.
    [[nodiscard]] std::vector<const Entry*> current(Round round, std::size_t trustee) const;
    void judge(const Entry& complaint);
    [[nodiscard]] std::vector<Scalar> sealed_shares(const Entry& dealing) const;
    /// Empty unless one of the dealer's dealings holds the right share.
    [[nodiscard]] std::optional<Received> receive(proofs::Route route,
                                                  const proofs::Dealer& secrets) const;

    const G& group_;
    Ledger& ledger_;
    const Election& election_;
    std::size_t trustees_;
    proofs::KeyGeneration<G> generation_;
    std::optional<Standing> pending_;
    std::vector<const Entry*> adopted_;
    std::vector<Commitment> commitments_;
    Bytes digests_;
    Digest id_{};
    Elements<G> joint_;
};

} // namespace pkx::vote
