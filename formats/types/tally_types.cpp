#include "formats/types/types.hpp"
#include "protocols/tally/tally.hpp"

namespace pkx {

std::vector<ObjectType> tally_types() {
    using enum Field::Kind;
    // The size holds the longest list in the largest group.
    return {
        {32,
         tally::list_type,
         512 * MiB,
         {{"recipient", digest}, {"count", u32}, {"elements", rest}}},
    };
}

} // namespace pkx
