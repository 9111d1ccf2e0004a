// Files that are plainly not pkx's, so that an error can say what they are.
#pragma once

#include <optional>
#include <string_view>

namespace pkx {

struct ForeignKind {
    const char* noun; ///< as in "a PDF document"
    const char* remedy;
};

/// Only for wording an error: nothing is read differently because of it.
[[nodiscard]] std::optional<ForeignKind> foreign_kind(std::string_view start);

} // namespace pkx
