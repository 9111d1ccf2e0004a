#include "platform/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <string_view>

namespace pkx::platform {
namespace {

int unsupported() {
    errno = ENOSYS;
    return -1;
}

} // namespace

int open_unnamed(const char* /*folder*/, mode_t /*mode*/) {
    return unsupported();
}

int link_unnamed(int /*fd*/, const char* /*path*/) {
    return unsupported();
}

int rename_exclusive(const char* /*from*/, const char* /*to*/) {
    return unsupported();
}

int open_temporary(char* pattern) {
    const int fd = mkstemp(pattern);
    if (fd >= 0) fcntl(fd, F_SETFD, FD_CLOEXEC);
    return fd;
}

int open_folder(int parent, const char* path, int extra_flags) {
#if defined(O_SEARCH)
    constexpr int purpose = O_SEARCH;
#else
    constexpr int purpose = O_RDONLY;
#endif
    return openat(parent, path, purpose | O_DIRECTORY | O_CLOEXEC | extra_flags);
}

bool set_direct_writes(int /*fd*/, bool direct) {
    return !direct;
}

void start_write_back(int /*fd*/) {}

int flush_to_disk(int fd) {
#if defined(F_FULLFSYNC)
    // On macOS fsync stops at the drive's cache. Not every file system there can do better.
    if (fcntl(fd, F_FULLFSYNC) == 0) return 0;
    if (errno != ENOTSUP && errno != ENOTTY && errno != EINVAL) return -1;
#endif
    return fsync(fd);
}

int try_lock(int fd) {
    // POSIX's own locks need the right to write, and end when any descriptor of the file closes.
    return flock(fd, LOCK_EX | LOCK_NB);
}

int fresh_status(const char* path, struct stat& status) {
    if (stat(path, &status) != 0) return -1;
    if (!S_ISREG(status.st_mode)) return 0;
    // Opening makes NFS ask its server again, and reading does the same for FUSE.
    const int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd < 0) return 0;
    forget_cached_start(fd, sysconf(_SC_PAGESIZE));
    char byte = 0;
    [[maybe_unused]] const ssize_t size = pread(fd, &byte, 1, 0);
    close(fd);
    return stat(path, &status);
}

void forget_cached_start([[maybe_unused]] int fd, [[maybe_unused]] off_t size) {
#if defined(POSIX_FADV_DONTNEED)
    posix_fadvise(fd, 0, size, POSIX_FADV_DONTNEED);
#endif
}

timespec modification_time(const struct stat& status) {
#if defined(__APPLE__)
    return status.st_mtimespec;
#else
    return status.st_mtim;
#endif
}

timespec status_change_time(const struct stat& status) {
#if defined(__APPLE__)
    return status.st_ctimespec;
#else
    return status.st_ctim;
#endif
}

bool has_one_inode_number(int /*fd*/) {
    return false;
}

/// POSIX has no way to ask, so only what is in memory by convention counts.
bool is_in_memory(const char* folder) {
    const char* const runtime = std::getenv("XDG_RUNTIME_DIR");
    return std::string_view(folder) == "/dev/shm" ||
           (runtime != nullptr && std::string_view(folder) == runtime);
}

} // namespace pkx::platform
