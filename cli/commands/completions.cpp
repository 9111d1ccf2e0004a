#include "cli/manual/completions.hpp"
#include "cli/commands/commands.hpp"
#include "cli/io/output.hpp"
#include "core/spelling.hpp"

namespace pkx::cli {
namespace {

void run_completions(const Arguments& arguments) {
    const std::string& shell = arguments.operands()[0];
    if (shell == "bash") return print(bash_completions(root_command()));
    if (shell == "zsh") return print(zsh_completions(root_command()));
    if (shell == "fish") return print(fish_completions(root_command()));
    throw Error(Fault::usage, "unknown shell " + quote(shell), "choose bash, zsh or fish");
}

} // namespace

Command completions_command() {
    return {
        .name = "completions",
        .summary = "Print a shell's completion script",
        .description = {"The script completes commands, options and scheme names. Installing pkx "
                        "puts all three where the shells look for them."},
        .operands = {"bash|zsh|fish", 1, 1, Offer::shells},
        .examples = {{"Turn completion on in this bash", "source <(pkx completions bash)"}},
        .run = run_completions,
    };
}

} // namespace pkx::cli
