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
};

[[nodiscard]] Dialect find_dialect(RandomAccess& file, const Options& options);

} // namespace pkx::csv
