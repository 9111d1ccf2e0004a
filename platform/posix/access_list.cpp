// POSIX has no access lists, but macOS and FreeBSD follow its withdrawn draft.
#include "platform/access_list.hpp"

#if defined(__APPLE__) || defined(__FreeBSD__)

#include <sys/types.h>

#include <sys/acl.h>
#include <unistd.h>

#include <cerrno>
#include <memory>
#include <type_traits>

namespace pkx::platform {
namespace {

struct Free {
    void operator()(void* object) const { acl_free(object); }
};
using List = std::unique_ptr<std::remove_pointer_t<acl_t>, Free>;

#if defined(__APPLE__)
acl_type_t type_for(int /*fd*/) {
    return ACL_TYPE_EXTENDED;
}

bool only_repeats_the_mode(acl_t /*list*/) {
    return false;
}

List stripped(acl_t /*list*/) {
    return List(acl_init(0));
}
#else
acl_type_t type_for(int fd) {
    return fpathconf(fd, _PC_ACL_NFS4) > 0 ? ACL_TYPE_NFS4 : ACL_TYPE_ACCESS;
}

bool only_repeats_the_mode(acl_t list) {
    int trivial = 0;
    return acl_is_trivial_np(list, &trivial) == 0 && trivial != 0;
}

List stripped(acl_t list) {
    return List(acl_strip_np(list, 0));
}
#endif

bool there_is_none() {
    return errno == ENOENT || errno == ENOTSUP || errno == EOPNOTSUPP;
}

} // namespace

std::optional<std::string> read_access_list(int fd) {
    const List list(acl_get_fd_np(fd, type_for(fd)));
    if (!list) return there_is_none() ? std::optional(std::string()) : std::nullopt;
    if (only_repeats_the_mode(list.get())) return std::string();
    const std::unique_ptr<char, Free> text(acl_to_text(list.get(), nullptr));
    return text ? std::optional<std::string>(text.get()) : std::nullopt;
}

bool write_access_list(int fd, const std::string& list) {
    List wanted;
    if (list.empty()) {
        const List inherited(acl_get_fd_np(fd, type_for(fd)));
        if (!inherited) return there_is_none();
        if (only_repeats_the_mode(inherited.get())) return true;
        wanted = stripped(inherited.get());
    } else {
        wanted.reset(acl_from_text(list.c_str()));
    }
    return wanted && acl_set_fd_np(fd, wanted.get(), type_for(fd)) == 0;
}

} // namespace pkx::platform

#else

namespace pkx::platform {

std::optional<std::string> read_access_list(int /*fd*/) {
    return std::nullopt;
}

bool write_access_list(int /*fd*/, const std::string& /*list*/) {
    return false;
}

} // namespace pkx::platform

#endif
