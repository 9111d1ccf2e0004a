// Options that several commands take.
#pragma once

#include "cli/command.hpp"
#include "formats/envelope.hpp"

namespace pkx::cli {

/// Those that every command of pkx's own accepts.
[[nodiscard]] std::vector<Option> shared_options_of(const Command& command);
/// A command's own options, then the shared ones.
[[nodiscard]] std::vector<Option> all_options(const Command& command);
/// Acts on --threads, --backend and --quiet.
void apply_shared_options(const Arguments& arguments);

[[nodiscard]] Option output_option(std::string_view help = "Write to OUT, not to standard output");
/// -i, for one key; read it with load_secret_key.
[[nodiscard]] Option identity_option();
/// -r, for one key; read it with load_public_key.
[[nodiscard]] Option recipient_option(std::string_view help);
[[nodiscard]] Option armor_option();
[[nodiscard]] Option
format_option(std::string_view help = "Write in this format (default: binary)");
[[nodiscard]] Option json_option();
[[nodiscard]] Option new_passphrase_file_option();
[[nodiscard]] Option new_passphrase_fd_option();

/// From -a and --format.
[[nodiscard]] std::optional<Format> chosen_format(const Arguments& arguments);

/// Refuses two options given together.
void require_at_most_one(const Arguments& arguments, std::string_view first,
                         std::string_view second);

} // namespace pkx::cli
