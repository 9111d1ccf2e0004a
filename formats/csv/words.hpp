// The words that mean something in a cell, in any letter case and in many languages.
#pragma once

#include <optional>
#include <string_view>

namespace pkx::csv {

enum class Keyword { none, gap, truth, falsehood };

/// NA, NaN and null are gaps. A dash is not, since accounts write it for zero.
[[nodiscard]] Keyword keyword_of(std::string_view cell);

[[nodiscard]] inline bool is_usual_gap(std::string_view cell) {
    return keyword_of(cell) == Keyword::gap;
}

/// Of True, FALSE, yes and the like.
[[nodiscard]] std::optional<bool> truth_of(std::string_view cell);

/// What a row's label hints at, from the faintest hint to the plainest.
enum class Hint {
    none,
    statistic,  ///< Min, Max or Count, and nothing else
    mean,       ///< it has a word such as Average
    whole,      ///< it has a word such as All, which may as well be a name
    total,      ///< it has a word such as Total
    only_total, ///< it has no word but such as Grand total
};

/// Longer text hints at nothing.
constexpr std::size_t longest_label = 80;

[[nodiscard]] Hint hint_in(std::string_view label);

/// Whether it starts as "Source:" or "Note:" does.
[[nodiscard]] bool starts_note(std::string_view cell);

} // namespace pkx::csv
