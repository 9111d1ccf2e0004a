#include "platform/process.hpp"

#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>

namespace pkx::platform {

void forbid_inspection() {
    prctl(PR_SET_DUMPABLE, 0);
}

std::vector<int> other_fatal_signals() {
    std::vector<int> signals{SIGIO, SIGPWR};
#if defined(SIGSTKFLT)
    signals.push_back(SIGSTKFLT);
#endif
    for (int signal = SIGRTMIN; signal <= SIGRTMAX; ++signal) signals.push_back(signal);
    return signals;
}

std::optional<std::string> own_program() {
    // Even a process that cannot be dumped may follow its own link.
    constexpr const char* link = "/proc/self/exe";
    return access(link, F_OK) == 0 ? std::optional<std::string>(link) : std::nullopt;
}

std::string library_file(const std::string& name, int version) {
    return "lib" + name + ".so." + std::to_string(version);
}

int add_close_from(posix_spawn_file_actions_t& actions, int first) {
    return posix_spawn_file_actions_addclosefrom_np(&actions, first);
}

} // namespace pkx::platform
