#include "cli/io/process.hpp"

#include "cli/advice.hpp"
#include "cli/io/signals.hpp"
#include "platform/process.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

namespace pkx::cli {
namespace {

std::string invocation_name;

} // namespace

void harden_process() {
    const rlimit none{0, 0};
    setrlimit(RLIMIT_CORE, &none);
#if !defined(PKX_SANITIZED)        // the leak checker needs ptrace
    platform::forbid_inspection(); // a core piped to a collector ignores the limit
#endif
    std::signal(SIGXFSZ, SIG_IGN); // so that a file size limit is an error like a full disk
    // The first process of a container gets no signal that it does not handle.
    if (getpid() == 1) catch_fatal_signals();
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        // Opened the wrong way round, so that using it still fails.
        if (fcntl(stream, F_GETFD) < 0) {
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
        }
    }
}

void set_invocation_name(std::string name) {
    invocation_name = std::move(name);
}

std::string own_program() {
    return platform::own_program().value_or(invocation_name);
}

Error current_error() {
    try {
        throw;
    } catch (const Error& error) {
        return with_advice(error);
    } catch (const std::bad_alloc&) {
        return {Fault::system, "out of memory", "free some memory, or raise the limit on it"};
    } catch (const std::exception& error) {
        return {Fault::system, std::string("unexpected failure: ") + error.what(),
                "check the system's resources; if it happens again, report it as a bug"};
    }
}

} // namespace pkx::cli
