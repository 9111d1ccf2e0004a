// Armor as it arrives in mail or chat: after a greeting, in a Markdown fence, or quoted.
#pragma once

#include "core/error.hpp"
#include "core/peek_source.hpp"

namespace pkx {

/// How much other text may stand before armor, and again after it.
constexpr std::size_t most_mail_bytes = 1 * MiB;

/// What may precede a BEGIN marker on its line.
constexpr std::string_view quoting_marks = "> \t`";

/// Where the first BEGIN marker of pkx's or age's armor starts, if it opens a line of text.
[[nodiscard]] std::optional<std::size_t> find_armor(std::string_view text);
/// The same, peeking no further than it has to.
[[nodiscard]] std::optional<std::size_t> find_armor(PeekSource& source);

/// Whether the line that `text` ends in is quoted with '>'.
[[nodiscard]] bool ends_in_quoting(std::string_view text);

/// Refuses text around armor that holds part of another object, which would go unread.
void require_no_other_object(std::string_view text, bool armor_is_key);

/// For a command that would rewrite such a file in place.
[[nodiscard]] Error other_text_would_be_lost();

} // namespace pkx
