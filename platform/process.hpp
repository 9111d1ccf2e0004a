// This process, and those that it starts.
#pragma once

#include <spawn.h>

#include <optional>
#include <string>
#include <vector>

namespace pkx::platform {

/// Keeps debuggers and collectors of core dumps away from the memory, where the system can.
void forbid_inspection();

/// The signals that end a process by default, besides those that every POSIX system has.
[[nodiscard]] std::vector<int> other_fatal_signals();

/// A path that runs this program again, if the system knows one.
[[nodiscard]] std::optional<std::string> own_program();

/// What the system calls this version of a shared library.
[[nodiscard]] std::string library_file(const std::string& name, int version);

/// Has the child close every descriptor from `first` on. Returns zero or an error number.
[[nodiscard]] int add_close_from(posix_spawn_file_actions_t& actions, int first);

} // namespace pkx::platform
