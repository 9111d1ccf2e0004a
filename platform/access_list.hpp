// A file's access control list, which grants and withholds rights beyond its mode.
#pragma once

#include <optional>
#include <string>

namespace pkx::platform {

/// In the system's own encoding, and empty if the file has none. Nothing if there is no telling.
[[nodiscard]] std::optional<std::string> read_access_list(int fd);

/// An empty list removes whatever the file inherited. False if it failed.
bool write_access_list(int fd, const std::string& list);

} // namespace pkx::platform
