#include "cli/protocols/vote_text.hpp"

#include <nlohmann/json.hpp>

namespace pkx::cli {
namespace {

using vote::Role;
using vote::Round;

Json people_of(const vote::Election& election, Role role, const HasPosted& has_posted) {
    Json people = Json::array();
    for (std::size_t i = 0; i < election.size(role); ++i) {
        std::vector<std::string> posted;
        for (const std::string_view type : vote::post_types) {
            const Round round = vote::round_of(type).value();
            if (needs_trustees(round) != election.has_trustees() || role_of(round) != role)
                continue;
            if (has_posted(round, i)) posted.push_back(name_of(round));
        }
        const vote::Voter& person = election.roster(role)[i];
        people.push_back({{name_of(role), i + 1},
                          {"name", person.name},
                          {"fingerprint", to_hex(person.key.fingerprint())},
                          {"posted", posted}});
    }
    return people;
}

std::string people_text(const Json& people, Role role) {
    std::vector<Row> rows{{name_of(role), "name", "fingerprint", "posted"}};
    for (const Json& person : people) {
        const auto posted = person["posted"].get<std::vector<std::string_view>>();
        rows.push_back({person[name_of(role)].dump(), person["name"], person["fingerprint"],
                        joined(posted, ", ")});
    }
    return '\n' + table_text("rlll", rows);
}

} // namespace

Json facts_of(const vote::Election& election) {
    return {{"election", to_hex(election.id())},
            {"scheme", election.scheme().name()},
            {"question", election.question()}};
}

std::string facts_text(const Json& facts) {
    std::vector<Row> rows;
    for (const auto& fact : facts.items()) {
        const Json& value = fact.value();
        if (value.is_structured()) continue;
        rows.push_back({fact.key(), value.is_string() ? value.get<std::string>() : value.dump()});
    }
    return table_text("ll", rows);
}

Json description_of(const vote::Election& election, const HasPosted& has_posted) {
    Json description = facts_of(election);
    if (election.has_trustees()) {
        const vote::Rules& rules = election.rules();
        if (rules.options.empty()) {
            description["max"] = rules.largest_number;
        } else {
            description["options"] = rules.options;
        }
        description["mix"] = rules.is_mixed;
        description["quorum"] = rules.quorum;
        description["threshold"] = rules.threshold;
        description["trustees"] = people_of(election, Role::trustee, has_posted);
    }
    description["roster"] = people_of(election, Role::voter, has_posted);
    return description;
}

std::string description_text(const Json& description) {
    std::string text = facts_text(description);
    if (description.contains("options")) {
        std::vector<Row> rows{{"option"}};
        for (const Json& option : description["options"])
            rows.push_back({option.get<std::string>()});
        text += '\n' + table_text("l", rows);
    }
    if (description.contains("trustees"))
        text += people_text(description["trustees"], Role::trustee);
    return text + people_text(description["roster"], Role::voter);
}

std::string next_step(const vote::Election& election, const vote::Standing& standing) {
    if (standing.is_open) return "the result is ready: anyone can run 'pkx vote count'";
    if (standing.next == Round::encrypted_ballot) {
        const vote::Rules& rules = election.rules();
        return "voting is open: each voter runs 'pkx vote cast', and once at least " +
               std::to_string(rules.quorum) + " have, " + std::to_string(rules.threshold) +
               " of the trustees run 'pkx vote open'";
    }
    return "waiting for " + describe_wait(election, standing) + ", by 'pkx vote " +
           (standing.is_setup() ? "setup'" : "open'");
}

void Warnings::show() {
    for (const vote::Finding& finding : ledger_.findings()) {
        const std::string message = finding.name + ": " + finding.cause;
        if (shown_.insert(message).second) warn(message, "this file has no part in the count");
    }
}

vote::Standing Warnings::after(const std::function<vote::Standing()>& action) {
    try {
        vote::Standing standing = action();
        show();
        return standing;
    } catch (const Error&) {
        show();
        throw;
    }
}

} // namespace pkx::cli
