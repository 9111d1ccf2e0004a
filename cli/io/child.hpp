// A process that pkx starts and talks to.
#pragma once

#include "cli/io/descriptor.hpp"
#include "cli/io/signals.hpp"

#include <sys/types.h>

namespace pkx::cli {

/// The descriptor on which a child finds Launch::extra.
constexpr int extra_descriptor = 3;

struct Launch {
    /// This program, with these arguments.
    [[nodiscard]] static Launch self(std::vector<std::string> arguments);
    /// A command that the user typed, run by /bin/sh.
    [[nodiscard]] static Launch shell(const std::string& command);

    std::string program;
    std::vector<std::string> arguments; ///< from the program's name on
    // Its standard streams, where they are not to be ours.
    Descriptor input;
    Descriptor output;
    Descriptor errors;
    Descriptor extra;
    /// Whether whatever it starts should end with it. That needs a process group, in which ssh
    /// could not ask for a password, so it applies only where there is no terminal to ask on.
    bool leads_group = false;
    /// Whether a signal that ends pkx kills it, since it may not notice that its stream has closed.
    bool ends_on_signal = false;
    /// Whether it always has a process group of its own, and so outlives a kill of ours.
    bool stands_apart = false;
};

class Child {
public:
    explicit Child(Launch launch);
    /// `stream` becomes its standard input and output.
    Child(Launch launch, Descriptor stream);
    Child(const Child&) = delete;
    /// Gives it a moment to end, and then kills it. Close its stream first.
    ~Child();

    /// Its exit status, as a shell reports it.
    [[nodiscard]] int wait() const;
    /// Safe in a signal handler.
    void ask_to_end() const { kill(pid_, SIGTERM); }

private:
    [[nodiscard]] bool has_ended() const;
    void kill_now() const;

    pid_t pid_ = 0;
    bool leads_group_;
    std::optional<OnFatalSignal> on_signal_;
};

} // namespace pkx::cli
