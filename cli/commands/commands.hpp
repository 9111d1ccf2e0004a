#pragma once

#include "cli/command.hpp"

namespace pkx::cli {

/// If `wanted` names a command, those after it are left out, which shortens start-up.
[[nodiscard]] Command root_command(std::string_view wanted = {});

[[nodiscard]] Command keygen_command();
[[nodiscard]] Command pubkey_command();
[[nodiscard]] Command passwd_command();
[[nodiscard]] Command encrypt_command();
[[nodiscard]] Command decrypt_command();
[[nodiscard]] Command rekey_command();
[[nodiscard]] Command edit_command();
[[nodiscard]] Command share_command();
[[nodiscard]] Command age_command();
[[nodiscard]] Command sign_command();
[[nodiscard]] Command verify_command();
[[nodiscard]] Command inspect_command();
[[nodiscard]] Command convert_command();
[[nodiscard]] Command schemes_command();
[[nodiscard]] Command bench_command();
[[nodiscard]] Command calc_command();
[[nodiscard]] Command tally_command();
[[nodiscard]] Command agree_command();
[[nodiscard]] Command vote_command();
[[nodiscard]] Command params_command();
[[nodiscard]] Command completions_command();

} // namespace pkx::cli
