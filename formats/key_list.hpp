// Files of keys as cat joins them: frames, JSON, armor, PEM and single lines, in any mixture.
#pragma once

#include "formats/kind.hpp"

#include <functional>

namespace pkx {

struct ListedKey {
    FileKind kind;
    std::string_view text; ///< a line keeps its comment
    std::size_t line;      ///< on which it starts
};

/// Visits each different entry that is neither blank nor a # comment. An Error from `visit` is said
/// of its line, unless the file is that one object.
void for_each_key(std::string_view file, const std::function<void(const ListedKey&)>& visit);

/// Whether it is one armored key among other text, none of which is a key.
[[nodiscard]] bool is_key_in_mail(std::string_view file);

[[nodiscard]] bool holds_several_keys(std::string_view file);

/// Whether it is one frame and nothing else, so that it need not be read into memory to be split.
[[nodiscard]] bool is_one_frame(PeekSource& file);

[[nodiscard]] std::string_view without_comment(std::string_view line);

} // namespace pkx
