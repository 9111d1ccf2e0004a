#include "protocols/vote/trustees/closings.hpp"

namespace pkx::vote {

BallotList BallotList::decode(const Election& election, ByteView bytes) {
    BallotList list;
    ByteReader reader(bytes, "its list of ballots");
    for (std::size_t previous = 0; reader.remaining() > 0;) {
        const std::size_t number = reader.u32();
        if (number <= previous || number > election.size()) {
            throw damaged("its list of ballots does not follow the roster");
        }
        list.digests_[number - 1] = reader.array<sizeof(Digest)>();
        previous = number;
    }
    return list;
}

Bytes BallotList::encode() const {
    ByteWriter writer;
    for (const auto& [voter, digest] : digests_) writer.count(voter + 1).raw(digest);
    return to_bytes(writer.view());
}

bool BallotList::holds(const Entry& ballot) const {
    const auto found = digests_.find(ballot.post.author);
    return found != digests_.end() && found->second == ballot.digest;
}

std::vector<std::size_t> BallotList::voters() const {
    std::vector<std::size_t> voters;
    for (const auto& each : digests_) voters.push_back(each.first);
    return voters;
}

Digest BallotList::id(const Digest& key) const {
    return Hash("vote-ballots").add(key).add(encode()).digest();
}

std::vector<const Entry*> BallotList::entries(const Ledger& ledger) const {
    std::vector<const Entry*> found;
    for (const auto& [voter, digest] : digests_) {
        if (const Entry* entry = ledger.find(Round::encrypted_ballot, voter, digest)) {
            found.push_back(entry);
        }
    }
    return found;
}

std::string BallotList::describe_missing(const Ledger& ledger) const {
    std::vector<std::size_t> missing;
    for (const auto& [voter, digest] : digests_) {
        if (ledger.find(Round::encrypted_ballot, voter, digest) == nullptr)
            missing.push_back(voter);
    }
    if (missing.empty()) return "";
    return (missing.size() == 1 ? "the ballot of " : "the ballots of ") +
           ledger.election().describe(missing);
}

Error ballots_removed(const std::string& deed, const std::string& missing, Fault fault) {
    return {fault, deed + " the vote with what is no longer on the board: " + missing,
            "restore it from a copy of the board, or have its voter cast the same choice again"};
}

Closings::Closings(Ledger& ledger, const Digest& key) : ledger_(ledger), key_(key) {
    for (const Entry* closing : ledger.entries(Round::closing)) take(*closing);
}

void Closings::take(const Entry& closing) {
    ledger_.accepts(closing, [&] {
        if (closing.post.basis != key_) throw damaged("it was made under another key");
        const BallotList ballots = BallotList::decode(ledger_.election(), closing.post.elements);
        if (ballots.size() < ledger_.election().rules().quorum) {
            throw damaged("it lists fewer ballots than the quorum");
        }
        signers_[ballots].emplace(closing.post.author, &closing);
    });
}

std::vector<std::size_t> Closings::signers(const BallotList& ballots) const {
    std::vector<std::size_t> trustees;
    if (const auto found = signers_.find(ballots); found != signers_.end()) {
        for (const auto& signer : found->second) trustees.push_back(signer.first);
    }
    return trustees;
}

std::vector<BallotList> Closings::agreed() const {
    std::vector<BallotList> lists;
    for (const auto& [ballots, signers] : signers_) {
        if (signers.size() >= ledger_.election().rules().threshold) lists.push_back(ballots);
    }
    return lists;
}

std::vector<std::pair<const Entry*, std::string>> Closings::with_missing_ballots() const {
    std::vector<std::pair<const Entry*, std::string>> found;
    for (const auto& [ballots, signers] : signers_) {
        const std::string missing = ballots.describe_missing(ledger_);
        if (missing.empty()) continue;
        for (const auto& signer : signers) found.emplace_back(signer.second, missing);
    }
    return found;
}

} // namespace pkx::vote
