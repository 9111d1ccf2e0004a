// Cleaning up when a signal ends the process.
#pragma once

#include <csignal>
#include <functional>

namespace pkx::cli {

/// Handles every signal that would end the process, and can be caught. One that the caller ignores,
/// as nohup does, stays ignored.
void catch_fatal_signals();

/// While it lives, a signal that ends the process first runs `action`, which must be
/// async-signal-safe and must not throw.
class OnFatalSignal {
public:
    explicit OnFatalSignal(std::function<void()> action);
    OnFatalSignal(const OnFatalSignal&) = delete;
    ~OnFatalSignal();

private:
    std::function<void()> action_;
    std::size_t slot_ = 0;
};

/// Holds those actions off for a few system calls that must not be parted, whichever thread the
/// signal reaches. Its end leaves errno as it is.
class SignalsDeferred {
public:
    SignalsDeferred();
    SignalsDeferred(const SignalsDeferred&) = delete;
    ~SignalsDeferred();

private:
    sigset_t before_{};
};

/// While it lives, Ctrl-C and Ctrl-\ are left to a program that has the terminal.
class KeyboardSignalsIgnored {
public:
    KeyboardSignalsIgnored();
    KeyboardSignalsIgnored(const KeyboardSignalsIgnored&) = delete;
    ~KeyboardSignalsIgnored();

private:
    struct sigaction interrupt_ {};
    struct sigaction quit_ {};
};

/// As a shell reports a process that a signal ended.
constexpr int status_of_signal(int signal) {
    return 128 + signal;
}

} // namespace pkx::cli
