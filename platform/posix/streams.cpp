#include "platform/streams.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

namespace pkx::platform {
namespace {

int close_on_exec(const std::array<int, 2>& ends) {
    for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
    return 0;
}

} // namespace

int open_pipe(std::array<int, 2>& ends) {
    return pipe(ends.data()) == 0 ? close_on_exec(ends) : -1;
}

int open_socket_pair(std::array<int, 2>& ends) {
    return socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) == 0 ? close_on_exec(ends) : -1;
}

void widen_pipe(int /*fd*/, std::size_t /*size*/) {}

} // namespace pkx::platform
