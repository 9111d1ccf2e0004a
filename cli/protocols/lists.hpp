// What the commands that write lists under a key share.
#pragma once

#include "cli/command.hpp"
#include "protocols/keyed_list.hpp"

namespace pkx::cli {

/// The key that -r names, if it serves `use` and is strong enough.
[[nodiscard]] PublicKey load_recipient(const Arguments& arguments, Use use);

/// Whether two outputs, either of which may be "-", would end up in one place.
[[nodiscard]] bool is_same_destination(const std::string& a, const std::string& b);

} // namespace pkx::cli
