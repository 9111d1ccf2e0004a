#include "formats/types/types.hpp"

namespace pkx {

std::vector<ObjectType> calc_types() {
    return {};
}

} // namespace pkx
