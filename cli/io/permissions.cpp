#include "cli/io/permissions.hpp"

#include "platform/access_list.hpp"

#include <unistd.h>

namespace pkx::cli {

void copy_owner(const Descriptor& from, const Descriptor& to) {
    [[maybe_unused]] const int refused =
        fchown(to.get(), from.status().st_uid, static_cast<gid_t>(-1));
}

void copy_rights(const Descriptor& from, const Descriptor& to) {
    const struct stat old = from.status();
    const std::optional<std::string> list = platform::read_access_list(from.get());
    const bool has_group = to.status().st_gid == old.st_gid ||
                           fchown(to.get(), static_cast<uid_t>(-1), old.st_gid) == 0;
    mode_t mode = old.st_mode & 0666;
    // Beside a list, the mode overstates what the group and some others may do.
    if (!list || (!list->empty() && !has_group) || !platform::write_access_list(to.get(), *list)) {
        mode &= 0600;
    } else if (!has_group) {
        const mode_t shared = mode & (mode >> 3) & 0006;
        mode = static_cast<mode_t>((mode & 0600) | (shared << 3) | shared);
    }
    // A list brings its mode along, and on some systems setting that again would discard it.
    if ((to.status().st_mode & 0777) != mode) fchmod(to.get(), mode);
}

} // namespace pkx::cli
