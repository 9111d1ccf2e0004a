#include "platform/files.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/file.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace pkx::platform {

int open_unnamed(const char* folder, mode_t mode) {
    // It gets its name through /proc, which a chroot may lack.
    static const bool can_link = access("/proc/self/fd", F_OK) == 0;
    if (can_link) return open(folder, O_WRONLY | O_CLOEXEC | O_TMPFILE, mode);
    errno = ENOSYS;
    return -1;
}

int link_unnamed(int fd, const char* path) {
    const std::string self = "/proc/self/fd/" + std::to_string(fd);
    return linkat(AT_FDCWD, self.c_str(), AT_FDCWD, path, AT_SYMLINK_FOLLOW);
}

int rename_exclusive(const char* from, const char* to) {
    return renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE);
}

int open_temporary(char* pattern) {
    return mkostemp(pattern, O_CLOEXEC);
}

int open_folder(int parent, const char* path, int extra_flags) {
    return openat(parent, path, O_PATH | O_DIRECTORY | O_CLOEXEC | extra_flags);
}

bool set_direct_writes(int fd, bool direct) {
    return fcntl(fd, F_SETFL, direct ? O_DIRECT : 0) == 0;
}

void start_write_back(int fd) {
    sync_file_range(fd, 0, 0, SYNC_FILE_RANGE_WRITE);
}

int flush_to_disk(int fd) {
    return fsync(fd);
}

int try_lock(int fd) {
    return flock(fd, LOCK_EX | LOCK_NB);
}

int fresh_status(const char* path, struct stat& status) {
    struct statx refreshed {};
    if (statx(AT_FDCWD, path, AT_STATX_FORCE_SYNC, STATX_BASIC_STATS, &refreshed) != 0 &&
        errno == ENOENT) {
        return -1;
    }
    return stat(path, &status);
}

void forget_cached_start(int fd, off_t size) {
    posix_fadvise(fd, 0, size, POSIX_FADV_DONTNEED);
}

timespec modification_time(const struct stat& status) {
    return status.st_mtim;
}

timespec status_change_time(const struct stat& status) {
    return status.st_ctim;
}

bool has_one_inode_number(int fd) {
    struct statfs system {};
    if (fstatfs(fd, &system) != 0) return false;
    switch (static_cast<std::uint32_t>(system.f_type)) {
    case BTRFS_SUPER_MAGIC:
    case EXT4_SUPER_MAGIC:
    case F2FS_SUPER_MAGIC:
    case TMPFS_MAGIC:
    case XFS_SUPER_MAGIC:
        return true;
    default:
        return false;
    }
}

bool is_in_memory(const char* folder) {
    struct statfs system {};
    if (statfs(folder, &system) != 0) return false;
    const auto type = static_cast<std::uint32_t>(system.f_type);
    return type == TMPFS_MAGIC || type == RAMFS_MAGIC;
}

} // namespace pkx::platform
