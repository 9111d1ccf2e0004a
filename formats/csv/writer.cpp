#include "formats/csv/writer.hpp"

#include "formats/csv/names.hpp"
#include "formats/csv/number.hpp"
#include "formats/csv/records.hpp"

namespace pkx::csv {
namespace {

/// With more, a column is one of doubles, whose numbers have no common length.
constexpr unsigned most_fixed_places = 18;

/// After a sign, only a call or a link can do harm, so -5, +44 (20) and @name stay as they are.
bool is_formula(std::string_view cell) {
    if (cell.empty() || cell[0] > '@') return false;
    cell = without_spaces(cell);
    if (cell.size() < 2 || cell.find_first_of("=+-@") != 0) return false;
    const auto* letter = std::ranges::find_if(cell, is_ascii_letter);
    return cell[0] == '=' ||
           cell.find_first_of("(|!", letter - cell.begin()) != std::string_view::npos;
}

} // namespace

ByteView TableWriter::operator()(const calc::Group& group) {
    out_.clear();
    if (group.first_row == 0) {
        for (const calc::Column& column : layout_.columns) out_ += header_cell(column.name) + ',';
        out_.back() = '\n';
    }
    std::string_view text = group.text;
    for (std::size_t row = 0; row < group.rows; ++row) add_row(group, row, text);
    return bytes_of(out_);
}

void TableWriter::add_row(const calc::Group& group, std::size_t row, std::string_view& text) {
    const std::size_t start = out_.size();
    std::span<const calc::Words> lanes = group.lanes;
    for (const calc::Column& column : layout_.columns) {
        if (column.has_text) {
            add_text(calc::take_text(text));
        } else if (column.has_missing && lanes[column.presence_lane()][row] == 0) {
            // A gap is an empty cell.
        } else if (column.limbs == 1 && column.decimals <= most_fixed_places) {
            append_number(out_, lanes[0][row], column.decimals);
        } else {
            out_ += shortest_text(column.join(lanes, row), column.decimals);
        }
        lanes = lanes.subspan(column.lanes());
        out_ += ',';
    }
    // A row of nothing but gaps would pass for a blank one.
    if (out_.size() - start == layout_.columns.size()) {
        const auto number = std::ranges::find_if(layout_.columns, &calc::Column::limbs);
        if (number == layout_.columns.end()) {
            out_.insert(start, "\"\"");
        } else {
            out_.insert(start + (number - layout_.columns.begin()), "NA");
        }
    }
    out_.back() = '\n';
}

void TableWriter::add_text(std::string_view cell) {
    if (formulas_ == Formulas::keep || !is_formula(cell)) return append_cell(out_, cell);
    ++disarmed_;
    append_cell(out_, '\'' + std::string(cell));
}

} // namespace pkx::csv
