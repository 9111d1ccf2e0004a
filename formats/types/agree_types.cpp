#include "formats/types/types.hpp"
#include "protocols/agree/message.hpp"

namespace pkx {

std::vector<ObjectType> agree_types() {
    using enum Field::Kind;
    constexpr std::size_t longest_list = 256 * MiB; // in the largest group
    const Field confirmation{"confirmation", digest};
    const Field recipient{"recipient", digest};
    const Field count{"count", u32};
    const Field elements{"elements", rest};
    return {
        {33, agree::unconfirmed_type, longest_list, {recipient, count, elements}},
        {80, agree::confirmed_type, longest_list, {confirmation, recipient, count, elements}},
        {81,
         agree::signed_type,
         longest_list,
         {{"sender_scheme", text},
          {"sender_key", blob},
          {"signature", blob},
          confirmation,
          recipient,
          count,
          elements}},
    };
}

} // namespace pkx
