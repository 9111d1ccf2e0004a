// What systems offer for files beyond POSIX. An int result is a system call's: -1 sets errno, to
// ENOSYS if the system has no such thing.
#pragma once

#include <sys/stat.h>

#include <ctime>

namespace pkx::platform {

/// Opens for writing a new file in `folder` that has no name.
[[nodiscard]] int open_unnamed(const char* folder, mode_t mode);
/// Gives such a file a name that is not taken.
[[nodiscard]] int link_unnamed(int fd, const char* path);
/// Renames, or fails with EEXIST, in one step.
[[nodiscard]] int rename_exclusive(const char* from, const char* to);
/// As mkstemp, and close-on-exec.
[[nodiscard]] int open_temporary(char* pattern);
/// Opens a folder only to reach what is in it, if possible without the right to list it.
[[nodiscard]] int open_folder(int parent, const char* path, int extra_flags = 0);

/// Makes writes bypass the page cache, or stop doing so. False if they cannot.
[[nodiscard]] bool set_direct_writes(int fd, bool direct);
/// Starts what flush_to_disk will wait for. It is only advice.
void start_write_back(int fd);
/// As fsync, and through the drive's own cache.
[[nodiscard]] int flush_to_disk(int fd);

/// Takes an advisory lock, held until `fd` closes. EWOULDBLOCK if another has it.
[[nodiscard]] int try_lock(int fd);

/// As stat, and as far as possible past the kernel's cache of what a FUSE or network file system
/// last said.
[[nodiscard]] int fresh_status(const char* path, struct stat& status);
/// Has the next read of these first bytes ask the file system, and not the page cache.
void forget_cached_start(int fd, off_t size);
[[nodiscard]] timespec modification_time(const struct stat& status);
[[nodiscard]] timespec status_change_time(const struct stat& status);
/// Whether the file is known to show one device and inode number under all its names.
[[nodiscard]] bool has_one_inode_number(int fd);
/// Whether a folder is known to be on a file system that lives in memory.
[[nodiscard]] bool is_in_memory(const char* folder);

} // namespace pkx::platform
