#include "formats/types/types.hpp"
#include "protocols/tally/tally.hpp"

namespace pkx {

std::vector<ObjectType> tally_types() {
    using enum Field::Kind;
    const auto and_a_step = [](std::vector<Field> fields) {
        fields.insert(fields.end(), {{"round", text},
                                     {"count", u32},
                                     {"elements", blob},
                                     {"proof", blob},
                                     {"signer_scheme", text},
                                     {"signer_key", blob},
                                     {"signature", blob}});
        return fields;
    };
    const Field steps{"steps", list, and_a_step({{"origin", text}, {"inputs", u32}})};
    constexpr std::size_t longest_list = 512 * MiB; // in the largest group
    return {
        {32,
         tally::list_type,
         longest_list,
         {{"recipient", digest}, {"count", u32}, {"elements", rest}}},
        {64, tally::contribution_type, longest_list + MiB, and_a_step({{"recipient", digest}})},
        {65,
         tally::transcript_type,
         tally::most_transcript_bytes,
         {{"recipient", digest}, {"key", blob}, steps}},
    };
}

} // namespace pkx
