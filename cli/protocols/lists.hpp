// Files that hold a list of elements under a key.
#pragma once

#include "cli/io/input.hpp"
#include "cli/io/output.hpp"
#include "protocols/keyed_list.hpp"

namespace pkx::cli {

[[nodiscard]] KeyedList read_keyed_list(Input& input, std::string_view type);

/// The key that -r names, if it serves `use` and is strong enough.
[[nodiscard]] PublicKey load_recipient(const Arguments& arguments, Use use);

/// Where a list goes, by -o, -a and --format. Make it before the work, so that a refusal is quick.
class ListOutput {
public:
    /// The list will have `elements` elements of this scheme's group.
    ListOutput(const Arguments& arguments, const Scheme& scheme, std::size_t elements);

    void save(std::string_view type, const KeyedList& list);

private:
    Format format_;
    Output out_;
};

} // namespace pkx::cli
