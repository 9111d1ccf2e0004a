#include "protocols/vote/election.hpp"

#include "core/codec.hpp"
#include "core/spelling.hpp"
#include "core/topic.hpp"
#include "protocols/tally/tally.hpp"
#include "schemes/registry.hpp"

#include <map>

namespace pkx::vote {
namespace {

std::string read_text(ByteReader& reader, const std::string& what, std::size_t limit) {
    const std::string_view text = reader.text();
    if (text.size() <= limit) return std::string(text);
    throw Error(Fault::bad_input,
                what + " is past the limit of " + std::to_string(limit) + " bytes", "shorten it");
}

void write_people(ByteWriter& body, std::span<const Voter> people) {
    body.count(people.size());
    for (const Voter& person : people) {
        body.text(person.name).text(person.key.scheme().name()).blob(person.key.bytes());
    }
}

std::vector<Voter> read_people(ByteReader& reader, Role role) {
    const std::size_t count = reader.count();
    if (count > most_voters) throw too_many_voters();
    std::vector<Voter> people;
    while (people.size() < count) {
        concerning(name_of(role) + " " + std::to_string(people.size() + 1), [&] {
            std::string name = read_text(reader, "the name", most_name_bytes);
            const Scheme& scheme = find_stored_scheme(reader.text());
            if (!scheme.info().serves(Use::sign)) {
                throw damaged("a key of " + scheme.name() + " cannot sign");
            }
            people.push_back({std::move(name), {scheme, Buffer(reader.blob())}});
        });
    }
    return people;
}

void write_rules(ByteWriter& body, const Rules& rules) {
    write_people(body, rules.trustees);
    body.count(rules.threshold).count(rules.quorum).u32(rules.is_mixed ? 1 : 0);
    body.u64(rules.largest_number).count(rules.options.size());
    for (const std::string& option : rules.options) body.text(option);
}

Rules read_rules(ByteReader& reader) {
    Rules rules{read_people(reader, Role::trustee), reader.u32(), reader.u32()};
    const std::uint32_t mix = reader.u32();
    if (mix > 1) throw damaged("it asks for a way of counting that this pkx does not know");
    rules.is_mixed = mix == 1;
    rules.largest_number = reader.u64();
    for (std::size_t left = reader.count(); left > 0; --left) {
        rules.options.push_back(read_text(reader, "an option", most_name_bytes));
        if (rules.options.size() > most_options) break; // for require_sound to refuse
    }
    return rules;
}

void require_sound(const Rules& rules, std::size_t voters, Fault fault) {
    using std::to_string;
    const auto require = [&](bool holds, const std::string& cause, const std::string& remedy) {
        if (!holds) throw Error(fault, cause, remedy);
    };
    const std::size_t trustees = rules.trustees.size();
    require(trustees >= 1 && trustees <= most_trustees,
            "it has " + to_string(trustees) + " trustees",
            "name from 1 to " + to_string(most_trustees));
    require(rules.threshold > trustees / 2 && rules.threshold <= trustees,
            "the threshold is " + to_string(rules.threshold) + " of " + to_string(trustees) +
                " trustees",
            "choose from " + to_string(trustees / 2 + 1) + " to " + to_string(trustees) +
                ": it must be over half, or two groups of trustees could open two totals");
    require(rules.quorum >= 1 && rules.quorum <= voters,
            "the quorum is " + to_string(rules.quorum) + " of " + to_string(voters) + " voters",
            "choose from 1 to " + to_string(voters));

    require(rules.options.empty() != (rules.largest_number == 0),
            "the question must have either options or a largest number", "give one of the two");
    const std::uint64_t largest = tally::largest_value / voters;
    require(rules.largest_number <= largest,
            "with " + to_string(voters) + " voters, a number is limited to " + to_string(largest),
            "use larger units; a larger sum would take too long to decrypt");
    require(rules.options.size() != 1 && rules.options.size() <= most_options,
            "the question has too few options, or too many",
            "give from 2 to " + to_string(most_options));
    for (const std::string& option : rules.options) {
        require(!option.empty(), "an option is empty", "give each a text");
        require(std::ranges::count(rules.options, option) == 1,
                "the option " + quote(option) + " is given twice", "give each option once");
    }
}

Error intruder(const std::string& cause) {
    return {Fault::bad_input, cause, "take it off the board, and find out who put it there"};
}

} // namespace

Error too_many_voters() {
    return {Fault::bad_input, "the roster is past the limit of 1,000 voters",
            "hold several smaller elections, or add up encrypted numbers instead", Topic::tally};
}

Error already_posted(const Election& election, Round round, std::size_t voter) {
    return {Fault::usage,
            election.describe(election.draft(round, voter)) + " is already on the board",
            "a post is final", Topic::board_status};
}

Election Election::create(const Scheme& scheme, std::string_view question,
                          std::span<const Voter> roster, Rng& rng,
                          const std::optional<Rules>& rules) {
    ByteWriter body;
    rng.fill(body.extend(sizeof(Digest)));
    body.text(question);
    write_people(body, roster);
    if (rules) {
        require_sound(*rules, roster.size(), Fault::usage);
        write_rules(body, *rules);
    }
    Election election(scheme, body.view(), rules ? trustee_election_type : election_type);
    for (const Role role : {Role::voter, Role::trustee}) {
        for (std::size_t i = 0; i < election.size(role); ++i) {
            concerning(election.describe(i, role),
                       [&] { (void)Verifier(election.roster(role)[i].key); });
        }
    }
    return election;
}

Election::Election(const Scheme& scheme, ByteView body, std::string_view type)
    : scheme_(&scheme), body_(to_bytes(body)), id_(object_digest(type, scheme.name(), body)) {
    ByteReader reader(body, "the election");
    reader.raw(sizeof(Digest));
    question_ = read_text(reader, "the question", most_question_bytes);
    roster_ = read_people(reader, Role::voter);
    if (size() < 2) {
        throw Error(Fault::bad_input, "an election needs at least two voters",
                    "put more keys on the roster");
    }
    if (type == trustee_election_type) {
        rules_ = read_rules(reader);
        require_sound(rules_, size(), Fault::bad_input);
    }
    reader.finish();
    require_distinct_keys(Role::voter);
    require_distinct_keys(Role::trustee);
}

void Election::require_distinct_keys(Role role) const {
    std::map<Fingerprint, std::size_t> seen;
    for (std::size_t i = 0; i < size(role); ++i) {
        const auto [first, is_new] = seen.emplace(roster(role)[i].key.fingerprint(), i);
        if (is_new) continue;
        throw Error(Fault::bad_input,
                    describe(first->second, role) + " and " + describe(i, role) +
                        " have the same key",
                    "list each " + name_of(role) + " once, with a key of their own");
    }
}

std::size_t Election::index_of(const Fingerprint& key, Role role) const {
    for (std::size_t i = 0; i < size(role); ++i) {
        if (roster(role)[i].key.fingerprint() == key) return i;
    }
    throw Error(Fault::wrong_key,
                "the key " + abbreviated(key) + " is not " +
                    (role == Role::voter ? "on the roster" : "a trustee's"),
                "give a " + name_of(role) + "'s key", Topic::board_status);
}

std::string Election::describe(std::size_t index, Role role) const {
    const auto& [name, key] = roster(role)[index];
    return name_of(role) + " " + std::to_string(index + 1) + " (" +
           (name.empty() ? abbreviated(key.fingerprint()) : name) + ")";
}

std::string Election::describe(std::span<const std::size_t> indices, Role role) const {
    std::string text;
    for (const std::size_t index : indices) {
        text += (text.empty() ? "" : ", ") + describe(index, role);
    }
    return text;
}

std::string Election::describe(const Post& post) const {
    return "the " + name_of(post.round) + " of " + describe(post.author, role_of(post.round));
}

Post Election::draft(Round round, std::size_t author) const {
    return {.round = round, .scheme = scheme().name(), .election = id(), .author = author};
}

void Election::authenticate(const Post& post, const Digest& digest) const {
    if (post.election != id() || post.scheme != scheme().name()) {
        throw intruder("it is copied from another election");
    }
    if (needs_trustees(post.round) != has_trustees()) {
        throw intruder("it is a post for another kind of election");
    }
    const Role role = role_of(post.round);
    if (post.author >= size(role)) {
        throw intruder("it is forged: its " + name_of(role) + " is not on the roster");
    }
    if (!Verifier(roster(role)[post.author].key).verify(digest, post.signature)) {
        throw intruder("it is forged or altered: it claims to be " + describe(post) +
                       ", but the signature does not match");
    }
}

} // namespace pkx::vote
