// Column names, on their way out of a header and back into one.
#pragma once

#include <string>

namespace pkx::csv {

/// Each run of white space becomes one space, and header_cell's apostrophe is taken off.
[[nodiscard]] std::string name_in(std::string_view cell);

/// Quoted where CSV needs it, and after an apostrophe where a spreadsheet would otherwise take it
/// for a formula, a number or a date.
[[nodiscard]] std::string header_cell(std::string_view name);

/// Quoted where CSV needs it.
void append_cell(std::string& text, std::string_view cell);

[[nodiscard]] bool is_storable(std::string_view name);
/// Refuses a name that is too long or is not UTF-8.
void require_storable(const std::string& name);

} // namespace pkx::csv
