// What a path leads to.
#pragma once

#include <sys/stat.h>

#include <optional>
#include <string>

namespace pkx::cli {

/// Where a chain of symbolic links ends, whether or not a file is there.
[[nodiscard]] std::string follow_links(const std::string& path);

/// "." for a bare name.
[[nodiscard]] std::string folder_of(const std::string& path);
[[nodiscard]] std::string last_name_of(const std::string& path);

/// Of what stands where an output is to go, this instant; nothing if the name is free.
[[nodiscard]] std::optional<struct stat> occupant_of(const std::string& path);

} // namespace pkx::cli
