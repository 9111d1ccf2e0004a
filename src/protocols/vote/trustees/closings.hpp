// Agreeing on which ballots count. A closing decrypts nothing, so a trustee may sign another when
// more ballots arrive. A list is agreed once the threshold of trustees have signed it.
#pragma once

#include "protocols/vote/trustees/ledger.hpp"

namespace pkx::vote {

/// At most one ballot for each voter.
class BallotList {
public:
    [[nodiscard]] static BallotList decode(const Election& election, ByteView bytes);
    [[nodiscard]] Bytes encode() const;

    void add(const Entry& ballot) { digests_[ballot.post.author] = ballot.digest; }
    [[nodiscard]] bool holds(const Entry& ballot) const;
    [[nodiscard]] std::vector<std::size_t> voters() const;
    [[nodiscard]] std::size_t size() const { return digests_.size(); }
    /// `key` is the ceremony's ID.
    [[nodiscard]] Digest id(const Digest& key) const;

    /// Of those that are on the board.
    [[nodiscard]] std::vector<const Entry*> entries(const Ledger& ledger) const;
    /// As in "the ballot of voter 2 (bob)", for those that are not. It is empty if all are.
    [[nodiscard]] std::string describe_missing(const Ledger& ledger) const;

    bool operator==(const BallotList&) const = default;
    bool operator<(const BallotList& other) const { return digests_ < other.digests_; }

private:
    std::map<std::size_t, Digest> digests_;
};

class Closings {
public:
    Closings(Ledger& ledger, const Digest& key);

    void take(const Entry& closing);

    [[nodiscard]] bool is_empty() const { return signers_.empty(); }
    [[nodiscard]] std::vector<std::size_t> signers(const BallotList& ballots) const;
    /// One closing of each signer.
    [[nodiscard]] std::vector<const Entry*> posts(const BallotList& ballots) const;
    /// The lists that anyone has signed.
    [[nodiscard]] std::vector<BallotList> proposed() const;
    [[nodiscard]] bool is_agreed(const BallotList& ballots) const;
    /// The lists that the threshold have signed.
    [[nodiscard]] std::vector<BallotList> agreed() const;
    /// Whether any closing has this ballot.
    [[nodiscard]] bool lists(const Entry& ballot) const;

    // These follow each post's basis, and verify no proof.

    /// The list that a shuffle or an opening rests on, or null.
    [[nodiscard]] const BallotList* origin_of(const Post& post) const;
    [[nodiscard]] std::vector<std::size_t> openers(const BallotList& ballots) const;
    /// The lists with an opening by a trustee who may be honest, as one who opened two is not.
    /// They need not be agreed now, since a signer may have taken a closing away.
    [[nodiscard]] std::vector<BallotList> begun() const;
    /// The openings that rest on no list, any of which may have begun one.
    [[nodiscard]] std::vector<const Entry*> untraced() const;

    /// The closings that list ballots which are not on the board, each with describe_missing.
    [[nodiscard]] std::vector<std::pair<const Entry*, std::string>> with_missing_ballots() const;

private:
    Ledger& ledger_;
    Digest key_;
    std::map<BallotList, std::map<std::size_t, const Entry*>> signers_;
    std::map<Digest, const BallotList*> by_id_;
    std::map<Digest, Digest> shuffled_from_;
};

} // namespace pkx::vote
