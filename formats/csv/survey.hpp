// The first pass over a CSV file, on all cores: what its columns hold, and which rows are no data.
#pragma once

#include "core/progress.hpp"
#include "formats/csv/dialect.hpp"
#include "formats/csv/footnotes.hpp"
#include "formats/csv/pieces.hpp"
#include "formats/csv/profile.hpp"

namespace pkx::csv {

struct Survey {
    std::vector<ColumnProfile> profiles;
    std::uint64_t rows = 0;
    std::size_t longest_row = 0; ///< the most bytes that a row's cells could take as text
    Sighting short_rows;
    EmptyRows empty_rows;

    std::vector<TotalRow> totals;
    std::optional<DoubtfulTotal> doubtful_total;
    /// From there to the end, the file is text.
    std::optional<TotalRow> footnote;
    bool is_footnote_sure = true;
};

struct SurveyTask {
    RowFilter rows;
    std::vector<ColumnProfile::Rules> rules; ///< for each column
    bool seeks_totals = true;
    bool seeks_footnotes = true;
};

[[nodiscard]] Survey survey(RandomAccess& file, const Dialect& dialect, const SurveyTask& task,
                            Progress& progress, SplitCache* cache);

[[nodiscard]] Error too_many_categories(const std::string& name);

} // namespace pkx::csv
