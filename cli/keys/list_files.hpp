// Lists of public keys in files.
#pragma once

#include "cli/io/input.hpp"
#include "containers/keys/key_files.hpp"

namespace pkx::cli {

constexpr const char* folder_of_keys_remedy =
    "name a public key inside it, or make a list of them all: cat FOLDER/*.pub > team";

/// The keys in one list, to wrap so many files.
[[nodiscard]] Recipients load_recipient_list(const std::string& path, KeyHost& host,
                                             std::size_t files = 1, const SkipUnusable& skip = {});

using ReadList = std::function<void(Input& list, const FollowPath& follow)>;
/// Reads a list, and each key or further list whose path it gives, from that list's own folder. A
/// file that is reached twice is read once, and a loop is refused.
void read_list_tree(const std::string& path, const ReadList& read);

} // namespace pkx::cli
