#include "cli/commands/commands.hpp"

namespace pkx::cli {

Command agree_command() {
    return {.name = "agree"};
}

} // namespace pkx::cli
