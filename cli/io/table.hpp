// Figures and tables for people to read.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pkx::cli {

/// Three significant digits, but never an exponent: 0.0123, 4.56, 78901.
[[nodiscard]] std::string number_text(double value);
/// As in "1.50 MiB".
[[nodiscard]] std::string size_text(double bytes);
/// As in "12.3 us".
[[nodiscard]] std::string duration_text(double nanoseconds);
/// As in "2:05".
[[nodiscard]] std::string clock_text(double seconds);

[[nodiscard]] std::string joined(std::span<const std::string_view> words,
                                 std::string_view separator);

using Row = std::vector<std::string>;

/// `alignment` has an 'l' or an 'r' for each column. Cells are made printable.
[[nodiscard]] std::string table_text(std::string_view alignment, std::vector<Row> rows);

} // namespace pkx::cli
