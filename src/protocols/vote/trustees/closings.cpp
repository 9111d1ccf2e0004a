#include "protocols/vote/trustees/closings.hpp"

#include <set>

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

Closings::Closings(Ledger& ledger, const Digest& key) : ledger_(ledger), key_(key) {
    for (const Entry* closing : ledger.entries(Round::closing)) take(*closing);
    for (const Entry* shuffle : ledger.entries(Round::shuffle)) {
        shuffled_from_[shuffle->digest] = shuffle->post.basis;
    }
}

void Closings::take(const Entry& closing) {
    ledger_.accepts(closing, [&] {
        if (closing.post.basis != key_) throw damaged("it was made under another key");
        const BallotList ballots = BallotList::decode(ledger_.election(), closing.post.elements);
        if (ballots.size() < ledger_.election().rules().quorum) {
            throw damaged("it lists fewer ballots than the quorum");
        }
        const auto place = signers_.try_emplace(ballots).first;
        place->second.emplace(closing.post.author, &closing);
        by_id_[ballots.id(key_)] = &place->first;
    });
}

std::vector<const Entry*> Closings::posts(const BallotList& ballots) const {
    std::vector<const Entry*> closings;
    if (const auto found = signers_.find(ballots); found != signers_.end()) {
        for (const auto& signer : found->second) closings.push_back(signer.second);
    }
    return closings;
}

std::vector<std::size_t> Closings::signers(const BallotList& ballots) const {
    std::vector<std::size_t> trustees;
    for (const Entry* closing : posts(ballots)) trustees.push_back(closing->post.author);
    return trustees;
}

bool Closings::is_agreed(const BallotList& ballots) const {
    return signers(ballots).size() >= ledger_.election().rules().threshold;
}

bool Closings::lists(const Entry& ballot) const {
    return std::ranges::any_of(signers_,
                               [&](const auto& each) { return each.first.holds(ballot); });
}

const BallotList* Closings::origin_of(const Post& post) const {
    Digest basis = post.basis;
    while (shuffled_from_.contains(basis)) basis = shuffled_from_.at(basis);
    return by_id_.contains(basis) ? by_id_.at(basis) : nullptr;
}

std::vector<std::size_t> Closings::openers(const BallotList& ballots) const {
    std::set<std::size_t> trustees;
    for (const Entry* opening : ledger_.entries(Round::opening)) {
        const BallotList* origin = origin_of(opening->post);
        if (origin != nullptr && *origin == ballots) trustees.insert(opening->post.author);
    }
    return {trustees.begin(), trustees.end()};
}

std::vector<BallotList> Closings::begun() const {
    std::map<std::size_t, std::set<const BallotList*>> by_opener;
    for (const Entry* opening : ledger_.entries(Round::opening)) {
        if (const BallotList* origin = origin_of(opening->post)) {
            by_opener[opening->post.author].insert(origin);
        }
    }
    std::set<BallotList> lists;
    for (const auto& each : by_opener) {
        if (each.second.size() == 1) lists.insert(**each.second.begin());
    }
    return {lists.begin(), lists.end()};
}

std::vector<const Entry*> Closings::untraced() const {
    std::vector<const Entry*> openings = ledger_.entries(Round::opening);
    std::erase_if(openings, [&](const Entry* each) { return origin_of(each->post) != nullptr; });
    return openings;
}

std::vector<BallotList> Closings::proposed() const {
    std::vector<BallotList> lists;
    lists.reserve(signers_.size());
    for (const auto& each : signers_) lists.push_back(each.first);
    return lists;
}

std::vector<BallotList> Closings::agreed() const {
    std::vector<BallotList> lists = proposed();
    std::erase_if(lists, [&](const BallotList& ballots) { return !is_agreed(ballots); });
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
