// An election with trustees, held in memory. The first voters are also the trustees.
#pragma once

#include "protocols/vote/trustees/steps.hpp"
#include "schemes/registry.hpp"

namespace pkx::test {

class Club {
public:
    /// The keys come from `open`, and the states from `secret`.
    Club(const Scheme& group, std::size_t voters, std::size_t trustees, const vote::Rules& rules,
         Rng& open, Rng& secret)
        : keys(keys_for(voters, open)), election(election_for(group, trustees, rules, open)) {
        for (const KeyPair& pair : keys) {
            states.push_back(new_state(election, pair.secret_key, secret));
        }
    }

    [[nodiscard]] vote::Ledger ledger() const {
        vote::Ledger seen(election);
        for (const vote::NamedPost& post : posts) seen.add(post);
        return seen;
    }

    vote::Standing set_up(std::size_t trustee, Rng& rng) {
        vote::Ledger seen = ledger();
        return vote::set_up(seen, keys[trustee].secret_key, states[trustee], outlet(), rng);
    }
    void set_up_all(Rng& rng) {
        const std::size_t trustees = election.size(vote::Role::trustee);
        for (std::size_t turn = 0; set_up(turn % trustees, rng).is_setup();) ++turn;
    }
    void cast(std::size_t voter, std::uint64_t answer, Rng& rng) {
        vote::Ledger seen = ledger();
        posts.push_back({"ballot", vote::cast(seen, keys[voter].secret_key, answer, rng)});
    }
    vote::Standing open(std::size_t trustee, Rng& rng) {
        vote::Ledger seen = ledger();
        const auto refuse = [](const Error& error, std::span<const vote::Offer> /*sets*/) {
            throw error;
        };
        return vote::open(seen, keys[trustee].secret_key, states[trustee], outlet(), refuse, rng);
    }

    [[nodiscard]] std::optional<vote::Result> result() const {
        vote::Ledger seen = ledger();
        return count(seen).result;
    }

    std::vector<KeyPair> keys;
    vote::Election election;
    std::vector<vote::State> states;
    std::vector<vote::NamedPost> posts;

private:
    static std::vector<KeyPair> keys_for(std::size_t voters, Rng& rng) {
        std::vector<KeyPair> made;
        while (made.size() < voters) made.push_back(generate_keys(find_scheme("ed25519"), rng));
        return made;
    }

    vote::Election election_for(const Scheme& group, std::size_t trustees, vote::Rules rules,
                                Rng& rng) const {
        std::vector<vote::Voter> roster;
        for (const KeyPair& pair : keys) roster.push_back({"", pair.public_key});
        for (std::size_t i = 0; i < trustees; ++i) rules.trustees.push_back(roster[i]);
        return vote::Election::create(group, "?", roster, rng, rules);
    }

    vote::Outlet outlet() {
        return {[](const vote::State& /*state*/) {},
                [this](const vote::Post& post) {
                    return posts.emplace_back(vote::NamedPost{name_of(post.round), post}).name;
                }};
    }
};

} // namespace pkx::test
