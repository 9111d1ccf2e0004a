#include "formats/csv/footnotes.hpp"

namespace pkx::csv {
namespace {

/// As "* estimated", "(1) revised" and "Printed: Monday" do.
bool has_marker(std::string_view cell) {
    return cell.find_first_of("*#([`") == 0 || cell.starts_with("†") || cell.starts_with("©") ||
           cell.substr(0, cell.find(' ')).ends_with(':');
}

} // namespace

bool FootnoteFinder::add(const Row& row, const Outline& outline) {
    const Verdict verdict =
        outline.label == 0 && last_data_row_ != 0 ? judge(row, outline) : Verdict::data;
    const bool is_note =
        verdict == Verdict::footnote || (verdict == Verdict::unsure && !takes_only_sure_);
    if (!is_note) {
        start_ = 0;
        last_data_row_ = row.number();
        data_starts_with_number_ = outline.starts_with_number;
    } else if (start_ != 0) {
        is_sure_ &= verdict == Verdict::footnote;
    } else {
        start_ = row.number();
        is_sure_ = verdict == Verdict::footnote;
        text_ = row[0].substr(0, 256);
    }
    return is_note;
}

FootnoteFinder::Verdict FootnoteFinder::judge(const Row& row, const Outline& outline) const {
    const std::string_view cell = row[0];
    const bool is_full = row.cells() == columns_ && row.width() > 1;
    const bool has_cells_of_data = row.width() > 1 && row.width() <= columns_;
    if (starts_note(cell)) return has_cells_of_data ? Verdict::unsure : Verdict::footnote;
    if (outline.has_number || is_full) return Verdict::data;
    if (start_ != 0) return Verdict::footnote;
    const bool is_set_apart = row.number() > last_data_row_ + 1;
    if (columns_ == 1 || (row.width() > 1 && !is_set_apart)) return Verdict::data;
    if (has_cells_of_data) return Verdict::unsure;
    if (row.width() > 1 || has_marker(cell) || data_starts_with_number_) return Verdict::footnote;
    // A name alone is a row that lacks all its values, but a long one reads like a sentence.
    const bool is_long = std::ranges::count(cell, ' ') >= 3;
    if (is_set_apart) return is_long ? Verdict::footnote : Verdict::unsure;
    return is_long && row.cells() != columns_ ? Verdict::unsure : Verdict::data;
}

} // namespace pkx::csv
