#include "formats/csv/profile.hpp"

#include "core/spelling.hpp"
#include "core/topic.hpp"

namespace pkx::csv {
namespace {

constexpr std::size_t most_witness_bytes = 256; // more than a message shows
constexpr unsigned widest_column = 64;

/// As in $5, 12%, 3 kg, (40) or 40-, but not as in Room 12 or in a date.
bool is_dressed_number(std::string_view cell) {
    constexpr std::string_view digits = "0123456789";
    const std::size_t first = cell.find_first_of(digits);
    if (first == std::string_view::npos) return false;
    const auto is_letter = [](char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; };
    return std::ranges::none_of(cell.substr(0, first), is_letter) &&
           is_number(cell.substr(first, cell.find_last_of(digits) + 1 - first));
}

} // namespace

void ColumnProfile::Witness::note(std::string_view text, std::uint64_t at) {
    if (row == 0) *this = {at, std::string(text.substr(0, most_witness_bytes))};
}

void ColumnProfile::add(std::string_view cell, std::uint64_t row) {
    if (is_missing(cell)) {
        has_missing_ = true;
        return;
    }
    const bool has_mark = std::ranges::any_of(cell, [](char c) { return c == '.' || c == ','; });
    const std::optional<Decimal> by_point = parse_number(cell, Mark::point);
    const std::optional<Decimal> by_comma = has_mark ? parse_number(cell, Mark::comma) : by_point;
    if (!by_point && !by_comma) {
        ++words_;
        return word_.note(cell, row);
    }
    ++numbers_;
    if (has_mark && by_point && by_comma) {
        (cell.find('.') != std::string::npos ? two_way_point_ : two_way_comma_).note(cell, row);
    }
    measure(by_point_, by_point, cell, row);
    measure(by_comma_, by_comma, cell, row);
}

void ColumnProfile::measure(Extent& extent, const std::optional<Decimal>& number,
                            std::string_view cell, std::uint64_t row) const {
    if (!number) return extent.unreadable.note(cell, row);
    const Decimal kept = round_ ? number->rounded(*round_) : *number;
    const std::optional<calc::Word> magnitude = kept.magnitude(most_places);
    if (!magnitude) return extent.too_long.note(cell, row);
    extent.places = std::max(extent.places, kept.places());
    if (*magnitude > extent.largest) {
        extent.largest = *magnitude;
        extent.largest_row = row;
    }
}

std::string ColumnProfile::where(std::uint64_t row) const {
    return "row " + std::to_string(row) + ", column " + quote(name_) + ": ";
}

std::string ColumnProfile::where(const Witness& witness) const {
    return where(witness.row) + quote(witness.cell);
}

std::optional<std::string> ColumnProfile::dressing() const {
    if (!is_dressed_number(word_.cell)) return std::nullopt;
    return where(word_) + " is not a plain number";
}

void ColumnProfile::require_no_word() const {
    if (!word_) return;
    if (const auto remark = dressing()) {
        throw Error(Fault::bad_input, *remark,
                    "write it without a unit, a currency or a percent sign, and a negative one "
                    "with a minus in front");
    }
    throw Error(Fault::bad_input, where(word_) + " is not a number",
                "correct the cell, or leave it empty if the value is missing; or name the columns "
                "to keep, or the row of names",
                Topic::csv_columns_or_header);
}

void ColumnProfile::report_marks(MarksSeen& seen) const {
    if (by_comma_.unreadable) seen.point = true;
    if (by_point_.unreadable) seen.comma = true;
}

Mark ColumnProfile::mark(std::optional<Mark> given, MarksSeen seen, bool is_plain) const {
    const Witness& needs_point = by_comma_.unreadable;
    const Witness& needs_comma = by_point_.unreadable;
    if (given) {
        const Witness& other = given == Mark::point ? needs_comma : needs_point;
        if (!other) return *given;
        throw Error(Fault::bad_input, where(other) + " does not have the chosen decimal mark",
                    "correct the cell or the choice", Topic::csv_decimal_mark);
    }
    if (needs_point && needs_comma) {
        throw Error(Fault::bad_input,
                    where(needs_comma) + " has a decimal comma, but " + quote(needs_point.cell) +
                        " in row " + std::to_string(needs_point.row) + " has a decimal point",
                    "use one of them throughout the column");
    }
    if (needs_comma) return Mark::comma;
    if (needs_point || (!two_way_point_ && !two_way_comma_)) return Mark::point;
    seen.point |= is_plain && !two_way_comma_;
    if (seen.point != seen.comma) return seen.point ? Mark::point : Mark::comma;
    throw Error(Fault::bad_input,
                where(two_way_comma_ ? two_way_comma_ : two_way_point_) +
                    " could have three decimals, or a mark between its thousands",
                "name the decimal mark", Topic::csv_decimal_mark);
}

calc::Column ColumnProfile::column(Mark mark) const {
    const Extent& extent = mark == Mark::point ? by_point_ : by_comma_;
    const std::string remedy =
        "keep fewer decimal places, or leave the column out by naming the others";
    if (extent.too_long) {
        throw Error(Fault::bad_input,
                    where(extent.too_long) + " is past the limit of 64 bits or 18 decimal places",
                    remedy, Topic::csv_columns_or_rounding);
    }
    const unsigned bits = calc::width_for(calc::integer_of(extent.largest) /
                                          calc::power_of_ten(most_places - extent.places));
    if (bits > widest_column) {
        throw Error(Fault::bad_input,
                    where(extent.largest_row) + "with the column's " +
                        std::to_string(extent.places) +
                        " decimal places, the number is past the limit of 64 bits",
                    remedy, Topic::csv_columns_or_rounding);
    }
    return {name_, bits, extent.places, has_missing_};
}

} // namespace pkx::csv
