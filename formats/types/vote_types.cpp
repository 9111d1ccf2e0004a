#include "formats/types/types.hpp"
#include "protocols/vote/vote.hpp"

namespace pkx {

std::vector<ObjectType> vote_types() {
    using enum Field::Kind;
    using vote::Round;
    // Each size holds the largest election in the largest group.
    const Field voters{"voters", list, {{"name", text}, {"scheme", text}, {"key", blob}}};
    const std::vector<Field> post{{"election", digest}, {"voter", u32},  {"basis", digest},
                                  {"elements", blob},   {"proof", blob}, {"signature", rest}};
    return {
        {34, vote::election_type, 4 * MiB, {{"nonce", digest}, {"question", text}, voters}},
        {35, type_of(Round::registration), 1 * MiB, post},
        {36, type_of(Round::preparation), 1 * MiB, post},
        {37, type_of(Round::ballot), 1 * MiB, post},
        {.code = 38,
         .name = vote::state_type,
         .most_body_bytes = 1 * MiB,
         .fields = {{"election", digest}, {"voter", digest}, {"seed", rest}},
         .is_secret = true},
    };
}

} // namespace pkx
