#include "cli/io/file_identity.hpp"

#include "cli/io/descriptor.hpp"
#include "cli/io/paths.hpp"
#include "core/secret.hpp"
#include "platform/files.hpp"

#include <fcntl.h>
#include <unicase.h>

namespace pkx::cli {
namespace {

constexpr std::size_t compared_bytes = 64 * KiB;

auto marks_of(const struct stat& file) {
    const timespec modified = platform::modification_time(file);
    const timespec changed = platform::status_change_time(file);
    // Some file systems keep no time of change, so what it stands for is compared as well.
    return std::tuple(file.st_size, modified.tv_sec, modified.tv_nsec, changed.tv_sec,
                      changed.tv_nsec, file.st_mode, file.st_uid, file.st_gid, file.st_nlink);
}

bool could_be_one_name(const std::string& a, const std::string& b) {
    if (descriptor_named(a) || descriptor_named(b)) return true;
    const std::string first = last_name_of(a);
    const std::string second = last_name_of(b);
    int order = 0;
    u8_casecmp(bytes_of(first).data(), first.size(), bytes_of(second).data(), second.size(),
               nullptr, UNINORM_NFD, &order);
    return order == 0;
}

/// Invalid if the file is gone or closed to reading.
Descriptor reopen(const std::string& path) {
    const std::optional<int> inherited = descriptor_named(path);
    const int fd = inherited ? fcntl(*inherited, F_DUPFD_CLOEXEC, 0)
                             : open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
    Descriptor file(fd, path);
    return fd >= 0 && (fcntl(fd, F_GETFL) & O_ACCMODE) != O_WRONLY ? std::move(file) : Descriptor();
}

Digest start_of(const Descriptor& file) {
    SecretBytes bytes(std::min<std::size_t>(file.status().st_size, compared_bytes));
    bytes.resize(file.read(bytes, 0));
    return leaf_digest(bytes);
}

std::pair<dev_t, ino_t> inode_of(const struct stat& file) {
    return {file.st_dev, file.st_ino};
}

/// Of two files of one size and time, but with different inode numbers.
bool could_be_one_file(const std::string& a, const std::string& b) {
    if (!could_be_one_name(a, b)) return false;
    const Descriptor first = reopen(a);
    const Descriptor second = reopen(b);
    if (first.get() < 0 || second.get() < 0) return false;
    if (platform::has_one_inode_number(first.get()) && platform::has_one_inode_number(second.get()))
        return false;
    // The kernel caches each spelling by itself, and a write through one leaves the others stale.
    platform::forget_cached_start(first.get(), compared_bytes);
    platform::forget_cached_start(second.get(), compared_bytes);
    return start_of(first) == start_of(second);
}

} // namespace

bool is_untouched(const struct stat& before, const struct stat& now) {
    return marks_of(before) == marks_of(now);
}

Snapshot::Snapshot(const Descriptor& file, const struct stat& status)
    : status_(status), start_(start_of(file)) {}

bool Snapshot::matches(const std::string& path, const struct stat& status) const {
    if (!is_untouched(status_, status)) return false;
    if (inode_of(status_) == inode_of(status)) return true;
    const Descriptor file = reopen(path);
    return file.get() >= 0 && start_of(file) == start_;
}

FileSet::SizeAndTime FileSet::size_and_time(const struct stat& status) {
    const timespec modified = platform::modification_time(status);
    return {status.st_size, modified.tv_sec, modified.tv_nsec};
}

void FileSet::add(const std::string& path, const struct stat& status) {
    const std::scoped_lock lock(mutex_);
    inodes_.insert(inode_of(status));
    if (S_ISREG(status.st_mode)) regular_files_.emplace(size_and_time(status), path);
}

bool FileSet::contains(const std::string& path, const struct stat& status) const {
    const std::scoped_lock lock(mutex_);
    if (inodes_.contains(inode_of(status))) return true;
    if (!S_ISREG(status.st_mode)) return false;
    const auto [first, last] = regular_files_.equal_range(size_and_time(status));
    return std::any_of(first, last, [&](const auto& member) {
        return could_be_one_file(follow_links(member.second), follow_links(path));
    });
}

} // namespace pkx::cli
