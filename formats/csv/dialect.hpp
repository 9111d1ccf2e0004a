// Finds a CSV file's separator and header row, from its first rows.
#pragma once

#include "formats/csv/options.hpp"
#include "formats/csv/records.hpp"

namespace pkx::csv {

struct Dialect {
    char separator = ',';
    /// Whether commas, spaces or nothing separates the cells: a point is then a decimal point.
    bool is_plain = true;
    std::uint64_t header_row = 0;
    bool has_title = false;         ///< something above the header was passed over
    std::vector<std::string> names; ///< empty for a column that has none

    /// The decimal mark of 1.234, until the cells have shown theirs.
    [[nodiscard]] Mark likely_mark() const {
        return separator == ';' && !is_plain ? Mark::comma : Mark::point;
    }
};

[[nodiscard]] Dialect find_dialect(RandomAccess& file, const Options& options);

} // namespace pkx::csv
