// Preloaded into pkx to make a system call fail on demand.
//
//   FAULT_CALL=write FAULT_AT=3   the third write fails with EIO, or with FAULT_ERRNO
//   FAULT_KILL=1                  the process is killed there instead
//   FAULT_MARK=path               is created once the fault has struck
//   FAULT_RUN=command             runs there instead, and the call goes on
//   FAULT_NO_TMPFILE=1            the file system has no unnamed files, as on NFS
//   FAULT_NO_DIRECT=1             nor direct writes
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdarg>
#include <cstdlib>
#include <cstring>

namespace {

bool is_set(const char* name) {
    return std::getenv(name) != nullptr;
}

int number(const char* name, int otherwise) {
    return is_set(name) ? std::atoi(std::getenv(name)) : otherwise;
}

bool strikes(const char* call) {
    static std::atomic<int> calls = 0;
    const char* chosen = std::getenv("FAULT_CALL");
    if (chosen == nullptr || std::strcmp(chosen, call) != 0 || ++calls != number("FAULT_AT", 1)) {
        return false;
    }
    if (is_set("FAULT_MARK")) mkdir(std::getenv("FAULT_MARK"), 0700);
    if (is_set("FAULT_KILL")) kill(getpid(), SIGKILL);
    if (is_set("FAULT_RUN")) {
        unsetenv("LD_PRELOAD");
        if (std::system(std::getenv("FAULT_RUN")) != 0) std::abort();
        return false;
    }
    errno = number("FAULT_ERRNO", EIO);
    return true;
}

int rename_with(int from_folder, const char* from, int to_folder, const char* to, unsigned flags) {
    if (strikes("rename")) return -1;
    return static_cast<int>(syscall(SYS_renameat2, from_folder, from, to_folder, to, flags));
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved
extern "C" {

ssize_t read(int fd, void* out, size_t size) {
    return strikes("read") ? -1 : syscall(SYS_read, fd, out, size);
}

ssize_t pread(int fd, void* out, size_t size, off_t offset) {
    return strikes("read") ? -1 : syscall(SYS_pread64, fd, out, size, offset);
}

ssize_t write(int fd, const void* bytes, size_t size) {
    if (is_set("FAULT_NO_DIRECT") && (fcntl(fd, F_GETFL) & O_DIRECT) != 0) {
        errno = EINVAL;
        return -1;
    }
    return strikes("write") ? -1 : syscall(SYS_write, fd, bytes, size);
}

int fsync(int fd) {
    return strikes("fsync") ? -1 : static_cast<int>(syscall(SYS_fsync, fd));
}

int linkat(int from_folder, const char* from, int to_folder, const char* to, int flags) noexcept {
    if (strikes("link")) return -1;
    return static_cast<int>(syscall(SYS_linkat, from_folder, from, to_folder, to, flags));
}

int rename(const char* from, const char* to) noexcept {
    return rename_with(AT_FDCWD, from, AT_FDCWD, to, 0);
}

int renameat2(int from_folder, const char* from, int to_folder, const char* to,
              unsigned flags) noexcept {
    return rename_with(from_folder, from, to_folder, to, flags);
}

int open(const char* path, int flags, ...) {
    const bool unnamed = (flags & O_TMPFILE) == O_TMPFILE;
    va_list rest;
    va_start(rest, flags);
    const mode_t mode = unnamed || (flags & O_CREAT) != 0 ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    if (unnamed && is_set("FAULT_NO_TMPFILE")) {
        errno = EOPNOTSUPP;
        return -1;
    }
    return static_cast<int>(syscall(SYS_openat, AT_FDCWD, path, flags, mode));
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
