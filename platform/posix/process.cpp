#include "platform/process.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <csignal>
#include <cstdint>
#include <cstdlib>

#if defined(__APPLE__)
#include <mach-o/dyld.h>
#elif defined(__FreeBSD__)
#include <sys/procctl.h>
#include <sys/sysctl.h>
#endif

namespace pkx::platform {
namespace {

/// No open descriptor is as high as this. The limit on them can be a billion, so /dev/fd is tried
/// first; it is complete if it shows the descriptor that reads it.
long descriptor_bound() {
    long bound = 0;
    bool is_complete = false;
    if (DIR* folder = opendir("/dev/fd")) {
        while (const dirent* entry = readdir(folder)) {
            const long fd = std::strtol(entry->d_name, nullptr, 10);
            is_complete = is_complete || fd == dirfd(folder);
            bound = std::max(bound, fd + 1);
        }
        closedir(folder);
    }
    return is_complete ? bound : std::min<long>(sysconf(_SC_OPEN_MAX), INT_MAX);
}

} // namespace

void forbid_inspection() {
#if defined(__FreeBSD__)
    int setting = PROC_TRACE_CTL_DISABLE;
    procctl(P_PID, getpid(), PROC_TRACE_CTL, &setting);
#endif
}

std::vector<int> other_fatal_signals() {
    std::vector<int> signals;
#if defined(SIGPOLL) && !defined(__APPLE__)
    signals.push_back(SIGPOLL);
#endif
#if defined(SIGEMT)
    signals.push_back(SIGEMT);
#endif
#if defined(SIGRTMIN)
    for (int signal = SIGRTMIN; signal <= SIGRTMAX; ++signal) signals.push_back(signal);
#endif
    return signals;
}

std::optional<std::string> own_program() {
    [[maybe_unused]] std::array<char, PATH_MAX> path{};
#if defined(__APPLE__)
    std::uint32_t size = path.size();
    if (_NSGetExecutablePath(path.data(), &size) == 0) return path.data();
#elif defined(__FreeBSD__)
    const std::array name{CTL_KERN, KERN_PROC, KERN_PROC_PATHNAME, -1};
    std::size_t size = path.size();
    if (sysctl(name.data(), name.size(), path.data(), &size, nullptr, 0) == 0) return path.data();
#endif
    return std::nullopt;
}

std::string library_file(const std::string& name, int version) {
#if defined(__APPLE__)
    return "lib" + name + '.' + std::to_string(version) + ".dylib";
#else
    return "lib" + name + ".so." + std::to_string(version);
#endif
}

int add_close_from(posix_spawn_file_actions_t& actions, int first) {
    const long bound = descriptor_bound();
    for (int fd = first; fd < bound; ++fd) {
        const int flags = fcntl(fd, F_GETFD);
        if (flags < 0 || (flags & FD_CLOEXEC) != 0) continue;
        if (const int code = posix_spawn_file_actions_addclose(&actions, fd)) return code;
    }
    return 0;
}

} // namespace pkx::platform
