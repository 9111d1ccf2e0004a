#include "platform/streams.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

namespace pkx::platform {

int open_pipe(std::array<int, 2>& ends) {
    return pipe2(ends.data(), O_CLOEXEC);
}

int open_socket_pair(std::array<int, 2>& ends) {
    return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
}

void widen_pipe(int fd, std::size_t size) {
    fcntl(fd, F_SETPIPE_SZ, static_cast<int>(size));
}

} // namespace pkx::platform
