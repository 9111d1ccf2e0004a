#include "cli/io/command_output.hpp"

namespace pkx::cli {

CommandOutput::CommandOutput(const std::string& command) {
    auto [ours, theirs] = open_pipe("the command's output");
    const auto start = [&, &theirs = theirs](const std::string& shell) {
        // Otherwise a dump that fails would be hidden by the next, or by the gzip after it.
        child_.emplace(Launch{.program = shell,
                              .arguments = {shell, "-e", "-o", "pipefail", "-c", "--", command},
                              .output = theirs.copy(),
                              .leads_group = true,
                              .ends_on_signal = true});
    };
    try {
        start("bash"); // Debian 12's sh has no pipefail
    } catch (const Error&) {
        start("/bin/sh");
    }
    pipe_.emplace(std::move(ours));
}

std::size_t CommandOutput::read(MutableByteView out) {
    const std::size_t size = pipe_->read(out);
    if (size < out.size()) require_success();
    return size;
}

std::size_t CommandOutput::read_available(MutableByteView out) {
    const std::size_t size = pipe_->read_available(out);
    if (size == 0) require_success();
    return size;
}

void CommandOutput::require_success() {
    const int status = child_->wait();
    if (status == 0) return;
    throw Error(Fault::system,
                "the command failed with status " + std::to_string(status) +
                    ", so its output is not kept",
                status == status_of_signal(SIGPIPE)
                    ? "a part of its pipeline was cut off, as by head; if that is meant, start the "
                      "command with 'set +o pipefail;'"
                    : "see its own messages; a file named with -o is as it was");
}

} // namespace pkx::cli
