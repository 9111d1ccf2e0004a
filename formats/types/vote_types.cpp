#include "formats/types/types.hpp"
#include "protocols/vote/state.hpp"

namespace pkx {

std::vector<ObjectType> vote_types() {
    using enum Field::Kind;
    using vote::Round;
    // Each size holds the largest election in the largest group.
    const std::vector<Field> person{{"name", text}, {"scheme", text}, {"key", blob}};
    const std::vector<Field> election{
        {"nonce", digest}, {"question", text}, {"voters", list, person}};
    std::vector<Field> with_rules = election;
    with_rules.insert(with_rules.end(), {{"trustees", list, person},
                                         {"threshold", u32},
                                         {"quorum", u32},
                                         {"mix", u32},
                                         {"max", u64},
                                         {"options", list, {{"text", text}}}});
    const auto post = [](std::uint8_t code, Round round) -> ObjectType {
        const std::string_view author = role_of(round) == vote::Role::voter ? "voter" : "trustee";
        return {code,
                type_of(round),
                (round == Round::shuffle ? 4 : 1) * MiB,
                {{"election", digest},
                 {author, u32},
                 {"basis", digest},
                 {"elements", blob},
                 {"proof", blob},
                 {"signature", rest}}};
    };
    return {
        {34, vote::election_type, 4 * MiB, election},
        post(35, Round::registration),
        post(36, Round::preparation),
        post(37, Round::ballot),
        {.code = 38,
         .name = vote::bare_state_type,
         .most_body_bytes = 1 * MiB,
         .fields = {{"election", digest}, {"voter", digest}, {"seed", rest}},
         .is_secret = true},
        {.code = 39,
         .name = vote::state_type,
         .most_body_bytes = 40 * MiB,
         .fields = {{"election", digest},
                    {"holder", digest},
                    {"seed", blob},
                    {"ballot", blob},
                    {"choice_tag", blob},

                    {"opened", blob},
                    {"kept", blob}},
         .is_secret = true},
        {40, vote::trustee_election_type, 4 * MiB, with_rules},
        post(41, Round::commitment),
        post(42, Round::dealing),
        post(43, Round::confirmation),
        post(44, Round::complaint),
        post(45, Round::encrypted_ballot),
        post(46, Round::closing),
        post(47, Round::shuffle),
        post(48, Round::opening),
    };
}

} // namespace pkx
