// Whether a file is one that was seen before, and whether it has changed since.
#pragma once

#include "cli/io/descriptor.hpp"
#include "core/hash.hpp"

#include <map>
#include <mutex>
#include <set>
#include <string>
#include <tuple>

namespace pkx::cli {

/// Whether nothing has touched a file's content, names or permissions. The time of the last change
/// counts, which unlike that of modification cannot be set back.
[[nodiscard]] bool is_untouched(const struct stat& before, const struct stat& now);

/// A regular file as it once was.
class Snapshot {
public:
    Snapshot(const Descriptor& file, const struct stat& status);

    /// Whether `path`, with this status, is that file untouched. Some mounts change a file's inode
    /// number from one moment to the next, so the same first bytes will do in its place.
    [[nodiscard]] bool matches(const std::string& path, const struct stat& status) const;

private:
    struct stat status_;
    Digest start_;
};

/// Files, to be recognised under any name. Several threads may use it.
class FileSet {
public:
    void add(const std::string& path, const struct stat& status);

    /// On FUSE and network file systems one file can show several inode numbers: one for each
    /// spelling of its name, or for each mount. There a file also counts if nothing else tells it
    /// from a member: not its size, its time, its first bytes, or more of its name than the case.
    [[nodiscard]] bool contains(const std::string& path, const struct stat& status) const;

private:
    using SizeAndTime = std::tuple<off_t, time_t, long>;
    [[nodiscard]] static SizeAndTime size_and_time(const struct stat& status);

    mutable std::mutex mutex_;
    std::set<std::pair<dev_t, ino_t>> inodes_;
    std::multimap<SizeAndTime, std::string> regular_files_;
};

} // namespace pkx::cli
