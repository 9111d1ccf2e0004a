#include "containers/recipient_list.hpp"

#include "core/parallel.hpp"

namespace pkx {
namespace {

/// Each member gets coins of its own, so the result does not depend on the threads.
template <class Wrap>
auto wrap_each(const Recipients& members, Rng& rng, const Wrap& wrap) {
    std::vector<Rng> coins;
    while (coins.size() < members.size()) coins.push_back(rng.fork());
    std::vector<decltype(wrap(*members[0], rng))> results(members.size());
    parallel_for(members.size(), Microseconds(200), [&](std::size_t i) {
        results[i] = concerning("recipient " + std::to_string(i + 1),
                                [&] { return wrap(*members[i], coins[i]); });
    });
    return results;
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

bool RecipientList::includes(const Identity& identity) const {
    return std::ranges::any_of(identity.recipients(), [&](const auto& recipient) {
        return ids_.contains(recipient->facts().id);
    });
}

void RecipientList::prepare(Container container) const {
    const auto is_passphrase = [](const auto& member) { return member->facts().is_passphrase; };
    if (container == Container::age && members_.size() > 1 &&
        std::ranges::any_of(members_, is_passphrase)) {
        throw Error(Fault::usage, "an age file with a passphrase can have no other recipient",
                    "use keys or a passphrase, or one of pkx's own formats");
    }
    for (const auto& member : members_) member->prepare(container);
}

Header RecipientList::wrap_for_pkx(const FileKey& key, Rng& rng) const {
    prepare(Container::pkx);
    return {wrap_each(members_, rng, [&](const Recipient& member, Rng& coins) {
        return member.wrap_for_pkx(key, coins);
    })};
}

age::Stanzas RecipientList::wrap_for_age(const age::FileKey& key, Rules rules, Rng& rng) const {
    prepare(Container::age);
    auto results = wrap_each(members_, rng, [&](const Recipient& member, Rng& coins) {
        age::Wrapped wrapped = member.wrap_for_age(key, coins);
        if (member.facts().quantum_tier) wrapped.labels.emplace(age::post_quantum_label);
        if (rules == Rules::pkx) wrapped.labels.erase(std::string(age::post_quantum_label));
        return wrapped;
    });
    age::Stanzas stanzas;
    for (std::size_t i = 0; i < results.size(); ++i) {
        if (results[i].labels != results[0].labels) {
            throw Error(Fault::usage,
                        "incompatible recipients: " + members_[0]->facts().kind + " and " +
                            members_[i]->facts().kind + " cannot share an age file",
                        "encrypt a copy for each; age does not mix post-quantum and other keys");
        }
        std::ranges::move(results[i].stanzas, std::back_inserter(stanzas));
    }
    return stanzas;
}

} // namespace pkx
