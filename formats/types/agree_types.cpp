#include "formats/types/types.hpp"
#include "protocols/agree/agree.hpp"

namespace pkx {

std::vector<ObjectType> agree_types() {
    using enum Field::Kind;
    // The size holds the longest list in the largest group.
    return {
        {33,
         agree::message_type,
         256 * MiB,
         {{"recipient", digest}, {"count", u32}, {"elements", rest}}},
    };
}

} // namespace pkx
