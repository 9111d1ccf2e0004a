// Earlier default keys, which still decrypt.
#pragma once

#include "cli/keys/key_files.hpp"

#include <functional>

namespace pkx::cli {

/// $XDG_CONFIG_HOME/pkx/old.
[[nodiscard]] std::string old_keys_folder();
/// Every NAME.key there, the newest first.
[[nodiscard]] std::vector<std::string> old_key_paths();
/// An Error from `visit` is only a warning: one damaged key must not lock the others away.
void for_each_old_key(const std::function<void(const std::string& path)>& visit);

/// Copies a key into that folder, with its public half if that is beside it. Returns the copy's
/// path once it is safe on disk.
[[nodiscard]] std::string keep_old_key(const SecretKeyFile& key);

} // namespace pkx::cli
