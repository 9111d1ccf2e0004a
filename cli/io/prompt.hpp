// Asking the person at the terminal, wherever the standard streams lead.
#pragma once

#include "core/secret.hpp"

#include <optional>
#include <string_view>

namespace pkx::cli {

[[nodiscard]] bool has_terminal();

/// Shows a line even under --quiet. Without a terminal it is a note.
void tell_person(std::string_view line);

enum class Typing { shown, hidden };

/// One line. Nothing if there is no terminal, or the person declines with Ctrl-D.
[[nodiscard]] std::optional<SecretBytes> ask_person(std::string_view question, Typing typing);

/// One line, which is not shown as it is typed. Nothing if there is no terminal.
[[nodiscard]] std::optional<SecretBytes> ask_hidden(std::string_view question);

} // namespace pkx::cli
