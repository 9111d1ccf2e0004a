#include "cli/io/signals.hpp"

#include "platform/process.hpp"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <mutex>

namespace pkx::cli {
namespace {

constexpr std::array portable_fatal_signals{
    SIGABRT, SIGALRM, SIGBUS,  SIGFPE,  SIGHUP,  SIGILL,  SIGINT,    SIGPIPE, SIGPROF, SIGQUIT,
    SIGSEGV, SIGSYS,  SIGTERM, SIGTRAP, SIGUSR1, SIGUSR2, SIGVTALRM, SIGXCPU, SIGXFSZ};

// A batch holds a few hundred outputs at a time.
std::array<std::atomic<const std::function<void()>*>, 2048> actions;
std::atomic<int> deferring_threads = 0;
std::atomic<bool> dying = false;

void run_actions_and_die(int signal) {
    dying = true;
    // Not for ever: the other thread could be stuck in a mount that no longer answers.
    constexpr int most_milliseconds = 5000;
    for (int waited = 0; deferring_threads != 0 && waited < most_milliseconds; ++waited) {
        poll(nullptr, 0, 1);
    }
    for (const auto& slot : actions) {
        if (const auto* action = slot.load()) (*action)();
    }
    std::signal(signal, SIG_DFL);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, signal);
    pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
    std::raise(signal);
    _exit(status_of_signal(signal)); // process 1 is immune to that
}

void catch_if_default(int signal) {
    struct sigaction action {};
    if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) return;
    action.sa_handler = run_actions_and_die;
    action.sa_flags = 0;
    sigfillset(&action.sa_mask);
    sigaction(signal, &action, nullptr);
}

/// A handler on another thread is about to end the process, and may be using this one's objects.
void stay_if_dying() {
    while (dying) pause();
}

} // namespace

void catch_fatal_signals() {
    static std::once_flag once;
    std::call_once(once, [] {
        for (const int signal : portable_fatal_signals) catch_if_default(signal);
        for (const int signal : platform::other_fatal_signals()) catch_if_default(signal);
    });
}

OnFatalSignal::OnFatalSignal(std::function<void()> action) : action_(std::move(action)) {
    catch_fatal_signals();
    for (;; ++slot_) {
        const std::function<void()>* empty = nullptr;
        if (actions.at(slot_).compare_exchange_strong(empty, &action_)) return;
    }
}

OnFatalSignal::~OnFatalSignal() {
    actions[slot_] = nullptr;
    stay_if_dying();
}

SignalsDeferred::SignalsDeferred() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before_);
    ++deferring_threads;
    if (!dying) return;
    --deferring_threads;
    stay_if_dying();
}

SignalsDeferred::~SignalsDeferred() {
    --deferring_threads;
    pthread_sigmask(SIG_SETMASK, &before_, nullptr);
}

KeyboardSignalsIgnored::KeyboardSignalsIgnored() {
    struct sigaction ignore {};
    ignore.sa_handler = SIG_IGN;
    sigaction(SIGINT, &ignore, &interrupt_);
    sigaction(SIGQUIT, &ignore, &quit_);
}

KeyboardSignalsIgnored::~KeyboardSignalsIgnored() {
    sigaction(SIGINT, &interrupt_, nullptr);
    sigaction(SIGQUIT, &quit_, nullptr);
}

} // namespace pkx::cli
