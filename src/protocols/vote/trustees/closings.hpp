// Agreeing on which ballots count. A closing decrypts nothing, so a trustee may sign another when
// more ballots arrive. The ballots are fixed once the threshold of trustees have signed one list:
// fewer can neither end the vote nor leave a ballot out.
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

/// `deed` is as in "you opened", and `missing` is from describe_missing.
[[nodiscard]] Error ballots_removed(const std::string& deed, const std::string& missing,
                                    Fault fault = Fault::usage);

class Closings {
public:
    Closings(Ledger& ledger, const Digest& key);

    void take(const Entry& closing);

    [[nodiscard]] bool is_empty() const { return signers_.empty(); }
    [[nodiscard]] std::vector<std::size_t> signers(const BallotList& ballots) const;
    /// The lists that the threshold have signed. There are several only if trustees cheated, or
    /// were shown different boards.
    [[nodiscard]] std::vector<BallotList> agreed() const;
    /// The closings that list ballots which are not on the board, each with describe_missing.
    [[nodiscard]] std::vector<std::pair<const Entry*, std::string>> with_missing_ballots() const;

private:
    Ledger& ledger_;
    Digest key_;
    std::map<BallotList, std::map<std::size_t, const Entry*>> signers_;
};

} // namespace pkx::vote
