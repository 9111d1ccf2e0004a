#include "containers/recipient_list.hpp"

#include "containers/age/file.hpp"
#include "core/parallel.hpp"

namespace pkx {
namespace {

/// Each member gets coins of its own, so the result does not depend on the threads.
template <class Wrap>
auto wrap_each(const Recipients& members, Rng& rng, const Wrap& wrap) {
    std::vector<Rng> coins;
    while (coins.size() < members.size()) coins.push_back(rng.fork());
    std::vector<decltype(wrap(0, rng))> results(members.size());
    parallel_for(members.size(), Microseconds(200), [&](std::size_t i) {
        results[i] =
            concerning("recipient " + std::to_string(i + 1), [&] { return wrap(i, coins[i]); });
    });
    return results;
}

/// age labels every key that resists quantum computers. Under pkx's rules its own such keys mix
/// with any other, so they take that label only to stand beside a plugin that insists on it.
template <class Results>
void require_same_labels(const Recipients& members, Results& results, Rules rules) {
    const std::string post_quantum(age::post_quantum_label);
    const auto insists = [&](const auto& result) { return result.labels.contains(post_quantum); };
    const bool keeps_apart = rules == Rules::age || std::ranges::any_of(results, insists);
    for (std::size_t i = 0; i < results.size(); ++i) {
        if (keeps_apart && members[i]->facts().quantum_tier) results[i].labels.insert(post_quantum);
        if (results[i].labels == results[0].labels) continue;
        throw Error(Fault::usage,
                    "incompatible recipients: " + members[0]->facts().kind + " and " +
                        members[i]->facts().kind + " cannot share a file",
                    insists(results[i]) != insists(results[0])
                        ? "encrypt a copy for each; age does not mix post-quantum and other keys"
                        : "encrypt a copy for each; a plugin may limit whom its key stands beside");
    }
}

Error passphrase_is_not_alone() {
    return {Fault::usage, "an age file with a passphrase can have no other recipient",
            "use keys or a passphrase, or one of pkx's own formats"};
}

} // namespace

void RecipientList::add(std::unique_ptr<Recipient> recipient) {
    const RecipientFacts& facts = recipient->facts();
    wants_age_ = wants_age_ || facts.home == Container::age;
    if (!ids_.insert(facts.id).second) return;
    if (members_.size() == most_recipients) throw too_many_recipients();
    if (++count_by_kind_[facts.kind] > facts.most_of_kind) {
        throw too_many_recipients(facts.most_of_kind, facts.kind);
    }
    if ((header_bytes_ += facts.stanza_bytes) > most_header_bytes) throw header_too_large();
    members_.push_back(std::move(recipient));
}

std::set<std::uint32_t> RecipientList::holders_opened_by(const Identity& identity) const {
    std::set<std::string> own_ids;
    for (const auto& recipient : identity.recipients()) {
        std::ranges::move(recipient->aliases(), std::inserter(own_ids, own_ids.end()));
    }
    const std::vector<std::uint32_t> all = holders();
    std::set<std::uint32_t> opened;
    for (std::size_t i = 0; i < members_.size(); ++i) {
        if (own_ids.contains(members_[i]->facts().id)) opened.insert(all[i]);
    }
    return opened;
}

std::vector<std::uint32_t> RecipientList::holders() const {
    // Each member starts as its own holder, and takes over every holder that it shares an id with.
    std::vector<std::size_t> latest;
    std::map<std::string, std::size_t> member_named;
    for (std::size_t i = 0; i < members_.size(); ++i) {
        latest.push_back(i);
        for (std::string& id : members_[i]->aliases()) {
            const std::size_t same =
                latest[member_named.try_emplace(std::move(id), i).first->second];
            std::ranges::replace(latest, same, i);
        }
    }
    std::map<std::size_t, std::uint32_t> numbers;
    std::vector<std::uint32_t> holders(latest.size());
    for (std::size_t i = 0; i < latest.size(); ++i) {
        holders[i] = numbers.try_emplace(latest[i], numbers.size() + 1).first->second;
    }
    return holders;
}

void RecipientList::prepare(Container container) const {
    const auto is_passphrase = [](const auto& member) { return member->facts().is_passphrase; };
    if (container == Container::age && members_.size() > 1 &&
        std::ranges::any_of(members_, is_passphrase)) {
        throw passphrase_is_not_alone();
    }
    for (const auto& member : members_) member->prepare(container);
}

Header RecipientList::wrap_for_pkx(const FileKey& key, Rng& rng) const {
    return wrap_for_pkx([&](std::size_t /*member*/) -> const FileKey& { return key; }, rng);
}

Header RecipientList::wrap_for_pkx(const std::function<const FileKey&(std::size_t)>& key_of,
                                   Rng& rng) const {
    prepare(Container::pkx);
    auto results = wrap_each(members_, rng, [&](std::size_t i, Rng& coins) {
        return members_[i]->wrap_labelled(key_of(i), coins);
    });
    require_same_labels(members_, results, Rules::pkx);
    Header header;
    std::size_t carried = 0;
    for (LabelledStanza& result : results) {
        header.stanzas.push_back(std::move(result.stanza));
        carried += result.carried_stanzas;
    }
    // What a plugin adds is not known beforehand.
    if (carried > most_recipients) throw too_many_recipients();
    if (carried != 0 && header.encode().size() > most_header_bytes) throw header_too_large();
    return header;
}

age::Stanzas RecipientList::wrap_for_age(const age::FileKey& key, Rules rules, Rng& rng) const {
    prepare(Container::age);
    auto results = wrap_each(members_, rng, [&](std::size_t i, Rng& coins) {
        return members_[i]->wrap_for_age(key, coins);
    });
    require_same_labels(members_, results, rules);
    age::Stanzas stanzas;
    for (age::Wrapped& result : results) {
        std::ranges::move(result.stanzas, std::back_inserter(stanzas));
    }
    if (stanzas.size() > 1 && age::has_stanza(stanzas, age::scrypt_type)) {
        throw passphrase_is_not_alone();
    }
    return stanzas;
}

} // namespace pkx
