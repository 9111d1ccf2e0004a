#include "formats/types/types.hpp"

namespace pkx {

std::vector<ObjectType> application_types() {
    return {};
}

} // namespace pkx
