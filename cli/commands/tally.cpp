#include "cli/commands/commands.hpp"

namespace pkx::cli {

Command tally_command() {
    return {.name = "tally"};
}

} // namespace pkx::cli
