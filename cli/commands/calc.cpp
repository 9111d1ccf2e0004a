#include "cli/commands/commands.hpp"

namespace pkx::cli {

Command calc_command() {
    return {.name = "calc"};
}

} // namespace pkx::cli
