#include "formats/csv/footnotes.hpp"

namespace pkx::csv {
namespace {

/// As "* estimated", "(1) revised" and "Printed: Monday" do.
bool has_marker(std::string_view cell) {
    return cell.find_first_of("*#([") == 0 || cell.starts_with("†") || cell.starts_with("©") ||
           cell.substr(0, cell.find(' ')).ends_with(':');
}

} // namespace

bool FootnoteFinder::add(const Row& row, const Outline& outline) {
    bool is_note = false;
    if (outline.label == 0 && last_data_row_ != 0) {
        const bool is_like_data =
            outline.has_number || (row.cells() == columns_ && row.width() > 1);
        is_note = (!is_like_data && (start_ != 0 || could_start(row))) || starts_note(row[0]);
    }
    if (!is_note) {
        start_ = 0;
        last_data_row_ = row.number();
        data_starts_with_number_ = outline.starts_with_number;
    } else if (start_ == 0) {
        start_ = row.number();
        text_ = row[0].substr(0, 256);
    }
    return is_note;
}

/// A name alone may also be a row that lacks all its values.
bool FootnoteFinder::could_start(const Row& row) const {
    if (columns_ == 1) return false;
    const std::string_view cell = row[0];
    const bool is_set_apart = row.number() > last_data_row_ + 1;
    const bool is_sentence = row.cells() != columns_ && std::ranges::count(cell, ' ') >= 3;
    if (row.width() > 1) return is_set_apart && (is_sentence || has_marker(cell));
    return is_set_apart || is_sentence || has_marker(cell) || data_starts_with_number_;
}

} // namespace pkx::csv
