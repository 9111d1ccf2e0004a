// Finds the text below a table's last row.
#pragma once

#include "formats/csv/records.hpp"
#include "formats/csv/totals.hpp"

namespace pkx::csv {

class FootnoteFinder {
public:
    FootnoteFinder(std::size_t columns, bool takes_only_sure)
        : columns_(columns), takes_only_sure_(takes_only_sure) {}

    /// Rows come in order. True if this one is part of a footnote, should no data follow.
    bool add(const Row& row, const Outline& outline);

    /// The first row of the footnotes, or zero.
    [[nodiscard]] std::uint64_t start() const { return start_; }
    [[nodiscard]] const std::string& text() const { return text_; }
    /// False if one of those rows could as well be data.
    [[nodiscard]] bool is_sure() const { return is_sure_; }

private:
    enum class Verdict { data, unsure, footnote };

    [[nodiscard]] Verdict judge(const Row& row, const Outline& outline) const;

    std::size_t columns_;
    bool takes_only_sure_;
    bool is_sure_ = true;
    std::uint64_t last_data_row_ = 0;
    bool data_starts_with_number_ = false;
    std::uint64_t start_ = 0;
    std::string text_;
};

} // namespace pkx::csv
