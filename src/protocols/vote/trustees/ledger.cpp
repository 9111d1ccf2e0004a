#include "protocols/vote/trustees/ledger.hpp"

#include "core/parallel.hpp"

namespace pkx::vote {
namespace {

/// Padding there would make endless twins of one post, each of which others might keep.
void reject_needless_proof(const Election& election, const Post& post) {
    constexpr std::array unproved{Round::dealing, Round::confirmation, Round::closing};
    if (post.proof.empty() || std::ranges::count(unproved, post.round) == 0) return;
    throw damaged(election.describe(post) + ": it holds a proof, where none belongs");
}

} // namespace

Ledger::Ledger(Election election, std::span<const std::string> names, const Read& read)
    : election_(std::move(election)) {
    // A few at a time, so that copies and forgeries never pile up in memory.
    constexpr std::size_t run = 32;
    for (std::size_t first = 0; first < names.size(); first += run) {
        const std::size_t count = std::min(run, names.size() - first);
        std::vector<std::optional<Entry>> found(count);
        std::vector<std::optional<Error>> errors(count);
        parallel_for(count, Microseconds(100), [&](std::size_t i) {
            try {
                std::optional<Post> post = read(first + i);
                if (!post) return;
                const Digest digest = post->digest();
                election_.authenticate(*post, digest);
                reject_needless_proof(election_, *post);
                found[i] = Entry{names[first + i], std::move(*post), digest};
            } catch (const Error& error) {
                errors[i] = error;
            }
        });
        for (std::size_t i = 0; i < count; ++i) {
            if (found[i]) insert(std::move(*found[i]));
            if (!errors[i]) continue;
            findings_.push_back({names[first + i], errors[i]->cause()});
            if (errors[i]->fault() == Fault::system) unread_.push_back(names[first + i]);
        }
    }
}

const Entry& Ledger::insert(Entry&& entry) {
    const Place place{entry.post.round, entry.post.author, entry.digest};
    return entries_.try_emplace(place, std::move(entry)).first->second;
}

const Entry& Ledger::add(NamedPost named) {
    const Digest digest = named.post.digest();
    return insert({std::move(named.name), std::move(named.post), digest});
}

std::vector<const Entry*> Ledger::between(const Place& first, const Place& end) const {
    std::vector<const Entry*> found;
    for (auto at = entries_.lower_bound(first); at != entries_.end() && at->first < end; ++at) {
        found.push_back(&at->second);
    }
    return found;
}

std::vector<const Entry*> Ledger::entries(Round round) const {
    return between({round, 0, {}}, {round, SIZE_MAX, {}});
}

std::vector<const Entry*> Ledger::entries(Round round, std::size_t author) const {
    return between({round, author, {}}, {round, author + 1, {}});
}

const Entry* Ledger::find(Round round, std::size_t author, const Digest& digest) const {
    const auto found = entries_.find({round, author, digest});
    return found == entries_.end() ? nullptr : &found->second;
}

proofs::Context Ledger::context_of(const Post& post) const {
    return {election_.scheme().name(), election_.id(),
            election_.roster(role_of(post.round))[post.author].key.fingerprint()};
}

void Ledger::leave_out(const Entry& entry, const std::string& cause) {
    findings_.push_back({entry.name, election_.describe(entry.post) + ": " + cause});
}

bool Ledger::accepts(const Entry& entry, const std::function<void()>& verify) {
    try {
        verify();
        return true;
    } catch (const Error& error) {
        leave_out(entry, error.cause());
        return false;
    }
}

std::vector<Finding> Ledger::findings() const {
    std::vector<Finding> sorted = findings_;
    std::ranges::sort(sorted, {},
                      [](const Finding& each) { return std::tie(each.name, each.cause); });
    sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
    return sorted;
}

std::vector<std::size_t> other_trustees(const Election& election,
                                        std::span<const std::size_t> trustees) {
    std::vector<std::size_t> others;
    for (std::size_t i = 0; i < election.size(Role::trustee); ++i) {
        if (std::ranges::find(trustees, i) == trustees.end()) others.push_back(i);
    }
    return others;
}

} // namespace pkx::vote
