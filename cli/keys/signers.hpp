// The key that a command signs with, and the keys whose signatures it accepts.
#pragma once

#include "cli/keys/key_files.hpp"
#include "containers/signers.hpp"

namespace pkx::cli {

/// --sign KEY.
[[nodiscard]] Option sign_option(std::string_view help);
/// --from PUB, which may be repeated.
[[nodiscard]] Option from_option(std::string_view help);

using AnySecretKey = std::variant<SecretKey, ssh::SecretKey>;
/// A key of pkx's or of SSH's that can sign, unlocked.
[[nodiscard]] AnySecretKey load_any_signing_key(const std::string& path,
                                                const Arguments& arguments);

/// From --sign. An SSH key becomes an ed25519 key.
[[nodiscard]] std::optional<SecretKey> chosen_signing_key(const Arguments& arguments);

/// From every value of these options, each a line, a key's file or a list. Empty if none is given.
[[nodiscard]] std::optional<Signers>
chosen_signers(const Arguments& arguments,
               std::initializer_list<std::string_view> options = {"from"});

} // namespace pkx::cli
