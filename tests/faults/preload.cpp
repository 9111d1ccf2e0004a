// Preloaded into pkx to make a system call fail on demand.
//
//   FAULT_CALL=write FAULT_AT=3   the third write fails with EIO, or with FAULT_ERRNO
//   FAULT_KILL=1                  the process is killed there instead
//   FAULT_MARK=path               is created once the fault has struck
//   FAULT_RUN=command             runs there instead, and the call goes on
//   FAULT_BAD_SECTOR=offset       no file that is longer can be read at that offset
//   FAULT_NO_TMPFILE=1            the file system has no unnamed files, as on NFS
//   FAULT_NO_DIRECT=1             nor direct writes
//   FAULT_NO_NOREPLACE=1          nor a rename that refuses to replace
//   FAULT_NO_LINKS=errno          nor hard links
//   FAULT_NO_MODES=1              nor permissions: every file is readable by all
//   FAULT_NO_INODES=1             nor lasting inode numbers: it is FUSE, and makes up new ones
//   FAULT_SECRET=text             the process aborts if it frees a block that holds this
#include <dlfcn.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <malloc.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

// Null until the library is set up, and what is freed before then is leaked.
const auto real_free = reinterpret_cast<void (*)(void*)>(dlsym(RTLD_NEXT, "free"));
const char* const secret = std::getenv("FAULT_SECRET");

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

bool reaches_bad_sector(int fd, off_t offset, size_t size) {
    const off_t sector = number("FAULT_BAD_SECTOR", -1);
    struct stat file {};
    return offset >= 0 && sector >= offset && static_cast<size_t>(sector - offset) < size &&
           fstat(fd, &file) == 0 && sector < file.st_size;
}

int fail_with(int code) {
    errno = code;
    return -1;
}

/// A file system reports a failed write to the first close that follows it.
bool has_unreported_writes(int fd) {
    static std::atomic<ino_t> reported[2]; // keygen has two outputs
    static std::atomic<unsigned> next = 0;
    struct stat file {};
    if (fstat(fd, &file) != 0 || !S_ISREG(file.st_mode) || file.st_size == 0 ||
        (fcntl(fd, F_GETFL) & O_ACCMODE) != O_WRONLY || file.st_ino == reported[0] ||
        file.st_ino == reported[1]) {
        return false;
    }
    reported[next++ % 2] = file.st_ino;
    return true;
}

int rename_with(int from_folder, const char* from, int to_folder, const char* to, unsigned flags) {
    if (flags != 0 && is_set("FAULT_NO_NOREPLACE")) return fail_with(EINVAL);
    if (strikes("rename")) return -1;
    return static_cast<int>(syscall(SYS_renameat2, from_folder, from, to_folder, to, flags));
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved
extern "C" {

void free(void* block) noexcept {
    if (block == nullptr || real_free == nullptr) return;
    if (secret != nullptr &&
        memmem(block, malloc_usable_size(block), secret, std::strlen(secret)) != nullptr) {
        std::abort();
    }
    real_free(block);
}

ssize_t read(int fd, void* out, size_t size) {
    return strikes("read") ? -1 : syscall(SYS_read, fd, out, size);
}

ssize_t pread(int fd, void* out, size_t size, off_t offset) {
    if (reaches_bad_sector(fd, offset, size)) return fail_with(EIO);
    return strikes("read") ? -1 : syscall(SYS_pread64, fd, out, size, offset);
}

ssize_t write(int fd, const void* bytes, size_t size) {
    if (is_set("FAULT_NO_DIRECT") && (fcntl(fd, F_GETFL) & O_DIRECT) != 0) return fail_with(EINVAL);
    return strikes("write") ? -1 : syscall(SYS_write, fd, bytes, size);
}

int fsync(int fd) {
    return strikes("fsync") ? -1 : static_cast<int>(syscall(SYS_fsync, fd));
}

int close(int fd) {
    const bool counts = has_unreported_writes(fd);
    const auto result = static_cast<int>(syscall(SYS_close, fd));
    return counts && strikes("close") ? -1 : result;
}

int stat(const char* path, struct stat* status) noexcept {
    static std::atomic<ino_t> made_up = ino_t{1} << 40;
    const int result = fstatat(AT_FDCWD, path, status, 0);
    if (result == 0 && is_set("FAULT_NO_INODES")) status->st_ino = ++made_up;
    return result;
}

int fstatfs(int fd, struct statfs* system) noexcept {
    const auto result = static_cast<int>(syscall(SYS_fstatfs, fd, system));
    if (is_set("FAULT_NO_INODES")) system->f_type = FUSE_SUPER_MAGIC;
    return result;
}

int linkat(int from_folder, const char* from, int to_folder, const char* to, int flags) noexcept {
    if (is_set("FAULT_NO_LINKS")) return fail_with(number("FAULT_NO_LINKS", EPERM));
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
    if (unnamed && is_set("FAULT_NO_TMPFILE")) return fail_with(EOPNOTSUPP);
    return static_cast<int>(
        syscall(SYS_openat, AT_FDCWD, path, flags, is_set("FAULT_NO_MODES") ? 0644 : mode));
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
