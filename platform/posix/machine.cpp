#include "platform/machine.hpp"

namespace pkx::platform {

int open_cycle_counter() {
    return -1;
}

std::optional<std::string> cpu_name() {
    return std::nullopt;
}

} // namespace pkx::platform
