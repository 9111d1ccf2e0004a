#include "cli/commands/commands.hpp"

namespace pkx::cli {

Command vote_command() {
    return {.name = "vote"};
}

} // namespace pkx::cli
