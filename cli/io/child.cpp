#include "cli/io/child.hpp"

#include "cli/io/process.hpp"
#include "cli/io/prompt.hpp"
#include "platform/process.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <thread>

extern char** environ; // POSIX has no header declare it

namespace pkx::cli {
namespace {

using namespace std::chrono_literals;

constexpr auto time_to_end = 500ms;

Launch talking_on(Launch launch, Descriptor stream) {
    launch.input = stream.copy();
    launch.output = std::move(stream);
    return launch;
}

} // namespace

Launch Launch::self(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), "pkx");
    return {own_program(), std::move(arguments)};
}

Launch Launch::shell(const std::string& command) {
    return {"/bin/sh", {"sh", "-c", "--", command}};
}

Child::Child(Launch launch, Descriptor stream)
    : Child(talking_on(std::move(launch), std::move(stream))) {}

// It is taken by value so that this process's copies close, or no stream would ever end.
// NOLINTNEXTLINE(performance-unnecessary-value-param)
Child::Child(Launch launch)
    : leads_group_(launch.stands_apart || (launch.leads_group && !has_terminal())) {
    std::vector<char*> arguments;
    for (std::string& argument : launch.arguments) arguments.push_back(argument.data());
    arguments.push_back(nullptr);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    const auto pass = [&](const Descriptor& file, int as) {
        if (file.get() >= 0) posix_spawn_file_actions_adddup2(&actions, file.get(), as);
    };
    pass(launch.input, STDIN_FILENO);
    pass(launch.output, STDOUT_FILENO);
    pass(launch.errors, STDERR_FILENO);
    pass(launch.extra, extra_descriptor);
    // A key or a passphrase may have come in on an inherited descriptor.
    int code =
        platform::add_close_from(actions, extra_descriptor + (launch.extra.get() >= 0 ? 1 : 0));

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t ignored_here;
    sigemptyset(&ignored_here);
    sigaddset(&ignored_here, SIGPIPE);
    sigaddset(&ignored_here, SIGXFSZ);
    posix_spawnattr_setsigdefault(&attributes, &ignored_here);
    posix_spawnattr_setflags(&attributes, leads_group_
                                              ? POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP
                                              : POSIX_SPAWN_SETSIGDEF);
    // If it were ignored, the child's number could pass to another process before it is killed.
    std::signal(SIGCHLD, SIG_DFL);
    if (code == 0) {
        code = posix_spawnp(&pid_, launch.program.c_str(), &actions, &attributes, arguments.data(),
                            environ);
    }
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (code != 0) throw system_error("start", launch.program, code);
    if (launch.ends_on_signal) on_signal_.emplace([this] { kill_now(); });
}

void Child::kill_now() const {
    kill(leads_group_ ? -pid_ : pid_, SIGKILL);
}

bool Child::has_ended() const {
    siginfo_t info{};
    return waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

int Child::wait() const {
    siginfo_t info{};
    while (waitid(P_PID, pid_, &info, WEXITED | WNOWAIT) != 0) {
        if (errno != EINTR) throw system_error("wait for", "a child process");
    }
    return info.si_code == CLD_EXITED ? info.si_status : status_of_signal(info.si_status);
}

Child::~Child() {
    const auto deadline = std::chrono::steady_clock::now() + time_to_end;
    for (auto pause = 20us; !has_ended() && std::chrono::steady_clock::now() < deadline;) {
        std::this_thread::sleep_for(pause += pause / 4);
    }
    if (!has_ended() || std::uncaught_exceptions() != 0) kill_now();
    on_signal_.reset(); // while the number is still this child's
    waitpid(pid_, nullptr, 0);
}

} // namespace pkx::cli
