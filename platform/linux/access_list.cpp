#include "platform/access_list.hpp"

#include <sys/xattr.h>

#include <cerrno>

namespace pkx::platform {
namespace {

constexpr const char* attribute = "system.posix_acl_access";

bool there_is_none() {
    return errno == ENODATA || errno == ENOTSUP;
}

} // namespace

std::optional<std::string> read_access_list(int fd) {
    const ssize_t size = fgetxattr(fd, attribute, nullptr, 0);
    if (size < 0) return there_is_none() ? std::optional(std::string()) : std::nullopt;
    std::string list(size, '\0');
    if (fgetxattr(fd, attribute, list.data(), list.size()) != size) return std::nullopt;
    return list;
}

bool write_access_list(int fd, const std::string& list) {
    if (list.empty()) return fremovexattr(fd, attribute) == 0 || there_is_none();
    return fsetxattr(fd, attribute, list.data(), list.size(), 0) == 0;
}

} // namespace pkx::platform
