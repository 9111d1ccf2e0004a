// Everything that is not data goes through here, to standard error.
#pragma once

#include "core/error.hpp"

#include <string_view>

namespace pkx::cli {

void set_quiet(bool quiet);

/// Silent under --quiet.
void note(std::string_view message);
/// The remedy may be empty.
void warn(std::string_view message, std::string_view remedy);
void report(const Error& error);

/// Whether anyone is watching: standard error is a terminal, and --quiet is not given.
[[nodiscard]] bool shows_status();
/// Replaces the status line, which the next message clears. Empty removes it.
void show_status(std::string_view line);

/// How much of `text` is UTF-8 with no control characters but tabs and line ends.
[[nodiscard]] std::size_t showable_prefix(std::string_view text);
/// One line, with every byte that could drive a terminal written as \xNN.
[[nodiscard]] std::string printable(std::string_view text);
/// As one word for a POSIX shell.
[[nodiscard]] std::string shell_quoted(std::string_view text);

} // namespace pkx::cli
