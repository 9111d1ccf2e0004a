#include "formats/types/types.hpp"
#include "protocols/agree/agree.hpp"
#include "protocols/tally/tally.hpp"
#include "protocols/vote/vote.hpp"

namespace pkx {

std::vector<ObjectType> application_types() {
    using enum Field::Kind;
    using vote::Round;
    // Each size holds the longest list, or the largest election, in the largest group.
    const std::vector<Field> keyed_list{{"recipient", digest}, {"count", u32}, {"elements", rest}};
    const Field voters{"voters", list, {{"name", text}, {"scheme", text}, {"key", blob}}};
    const std::vector<Field> post{{"election", digest}, {"voter", u32},  {"basis", digest},
                                  {"elements", blob},   {"proof", blob}, {"signature", rest}};
    return {
        {32, tally::list_type, 512 * MiB, keyed_list},
        {33, agree::message_type, 256 * MiB, keyed_list},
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
