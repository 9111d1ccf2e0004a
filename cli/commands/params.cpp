#include "cli/commands/commands.hpp"

namespace pkx::cli {

Command params_command() {
    return {.name = "params"};
}

} // namespace pkx::cli
