// Whether a file is one that was seen before, and whether it has changed since.
#pragma once

#include <sys/stat.h>

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>

namespace pkx::cli {

/// Whether both describe one file, whose content, names and permissions nothing has touched. The
/// time of the last change counts, which unlike that of modification cannot be set back.
[[nodiscard]] bool is_untouched(const struct stat& before, const struct stat& now);

/// Files, to be recognised under any name. Several threads may use it.
class FileSet {
public:
    void add(const std::string& path, const struct stat& status);

    /// As it was last added under this inode number.
    [[nodiscard]] std::optional<struct stat> find(const struct stat& status) const;

    /// On FUSE and network file systems one file can show several inode numbers: one for each
    /// spelling of its name, or for each mount. There a file also counts if nothing else tells it
    /// from a member: not its size, its time, its first bytes, or more of its name than the case.
    [[nodiscard]] bool contains(const std::string& path, const struct stat& status) const;

private:
    using SizeAndTime = std::tuple<off_t, time_t, long>;
    [[nodiscard]] static SizeAndTime size_and_time(const struct stat& status);

    mutable std::mutex mutex_;
    std::map<std::pair<dev_t, ino_t>, struct stat> by_inode_;
    std::multimap<SizeAndTime, std::string> regular_files_;
};

} // namespace pkx::cli
