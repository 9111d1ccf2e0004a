// From what a file's columns hold to the columns of a table.
#pragma once

#include "formats/csv/survey.hpp"

#include <unordered_map>

namespace pkx::csv {

/// What the options ask of each of a file's columns.
struct Choice {
    Choice(const std::vector<std::string>& names, const Options& options);

    std::vector<std::size_t> kept; ///< in the table's order
    std::vector<bool> is_category;
    std::vector<bool> is_text;
};

/// Where a table's column comes from, and how its cells are read.
struct Origin {
    enum class Kind { text, number, truth };

    std::size_t index;
    Kind kind = Kind::text;
    Mark mark = Mark::point;
    std::optional<unsigned> round;
    /// The category of each spelling.
    std::unordered_map<std::string, unsigned, TextHash, std::equal_to<>> categories;

    /// Of a cell that is no gap, in a column that is not text.
    [[nodiscard]] std::optional<Decimal> value_of(std::string_view cell) const;
};

struct Columns {
    calc::Layout layout;
    calc::Dictionary dictionary;
    std::vector<Origin> origins;
};

/// For each of the file's columns, the given mark, or else that of its own cells, or else that of
/// the rest of the file. It is empty where those disagree, or do not say.
[[nodiscard]] std::vector<std::optional<Mark>> decimal_marks(const Survey& survey,
                                                             const Dialect& dialect,
                                                             const Choice& choice,
                                                             const Options& options);

[[nodiscard]] Columns settle_columns(const Survey& survey, const Dialect& dialect,
                                     const Choice& choice, const Options& options,
                                     Remarks& remarks);

} // namespace pkx::csv
