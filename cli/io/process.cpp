#include "cli/io/process.hpp"

#include "platform/process.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <mutex>

namespace pkx::cli {
namespace {

constexpr std::array fatal_signals{SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXCPU, SIGABRT};

// A batch holds a few hundred outputs at a time.
std::array<std::atomic<const std::function<void()>*>, 2048> actions;
std::atomic<bool> dying = false;

std::string invocation_name;

void run_actions_and_die(int signal) {
    dying = true;
    for (const auto& slot : actions) {
        if (const auto* action = slot.load()) (*action)();
    }
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

void install_handlers() {
    for (const int signal : fatal_signals) {
        // A signal that the caller ignores, as nohup does, stays ignored.
        if (std::signal(signal, SIG_IGN) != SIG_IGN) std::signal(signal, run_actions_and_die);
    }
}

} // namespace

void harden_process() {
    const rlimit none{0, 0};
    setrlimit(RLIMIT_CORE, &none);
#if !defined(PKX_SANITIZED)        // the leak checker needs ptrace
    platform::forbid_inspection(); // a core piped to a collector ignores the limit
#endif
    std::signal(SIGXFSZ, SIG_IGN); // so that a file size limit is an error like a full disk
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
        return error;
    } catch (const std::bad_alloc&) {
        return {Fault::system, "out of memory", "free some memory, or raise the limit on it"};
    } catch (const std::exception& error) {
        return {Fault::system, std::string("unexpected failure: ") + error.what(),
                "check the system's resources; if it happens again, report it as a bug"};
    }
}

OnFatalSignal::OnFatalSignal(std::function<void()> action) : action_(std::move(action)) {
    static std::once_flag installed;
    std::call_once(installed, install_handlers);
    for (;; ++slot_) {
        const std::function<void()>* empty = nullptr;
        if (actions.at(slot_).compare_exchange_strong(empty, &action_)) return;
    }
}

OnFatalSignal::~OnFatalSignal() {
    actions[slot_] = nullptr;
    while (dying) pause(); // a handler on another thread may be running the action
}

} // namespace pkx::cli
