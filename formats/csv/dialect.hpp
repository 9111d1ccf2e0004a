// Finds a CSV file's separator and header row, from its first rows.
#pragma once

#include "formats/csv/number.hpp"
#include "formats/csv/records.hpp"

namespace pkx::csv {

enum class Totals { keep, drop };

/// What the user has settled. The rest is worked out, or is an Error if the file leaves it open.
struct Options {
    std::vector<std::string> columns; ///< each a name, or names with commas between them
    std::optional<char> separator;
    std::optional<std::uint64_t> header_row;
    std::optional<Mark> decimal_mark;
    std::optional<unsigned> round;
    std::optional<Totals> totals;
};

struct Dialect {
    char separator = ',';
    /// Whether commas separate the cells, or nothing does: a point is then a decimal point.
    bool is_plain = true;
    std::uint64_t header_row = 0;
    bool has_title = false; ///< something above the header was passed over
    std::vector<std::string> names;
};

[[nodiscard]] Dialect find_dialect(RandomAccess& file, const Options& options);

} // namespace pkx::csv
