// Lists of recipients in files.
#pragma once

#include "containers/keys/key_files.hpp"

namespace pkx::cli {

constexpr const char* folder_of_keys_remedy =
    "name a public key inside it; for all of them, join them (cat FOLDER/*.pub > team) and give "
    "-R team";

/// The keys in one list, to wrap so many files.
[[nodiscard]] Recipients load_recipient_list(const std::string& path, KeyHost& host,
                                             std::size_t files = 1, const SkipUnusable& skip = {});

/// The same, where a line may also be the path of a key or of another list, from the list's own
/// folder. A file that is reached twice is read once, and a loop is refused.
[[nodiscard]] Recipients load_recipient_tree(const std::string& path, KeyHost& host,
                                             std::size_t files = 1);

} // namespace pkx::cli
