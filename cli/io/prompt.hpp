// Asking the person at the terminal, wherever the standard streams lead.
#pragma once

#include "core/secret.hpp"

#include <optional>
#include <string_view>

namespace pkx::cli {

[[nodiscard]] bool has_terminal();

/// One line, which is not shown as it is typed. Nothing if there is no terminal.
[[nodiscard]] std::optional<SecretBytes> ask_hidden(std::string_view question);

} // namespace pkx::cli
