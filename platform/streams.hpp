// Pipes and sockets. An int result is a system call's: -1 sets errno.
#pragma once

#include <array>
#include <cstddef>

namespace pkx::platform {

/// The end to read, then the end to write; both close-on-exec.
[[nodiscard]] int open_pipe(std::array<int, 2>& ends);
/// Two connected local stream sockets, both close-on-exec.
[[nodiscard]] int open_socket_pair(std::array<int, 2>& ends);

/// Asks for a buffer of this size, if `fd` is a pipe. It is only advice.
void widen_pipe(int fd, std::size_t size);

} // namespace pkx::platform
