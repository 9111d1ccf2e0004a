#include "formats/csv/profile.hpp"

#include "protocols/calc/table.hpp"

#include <bit>

namespace pkx::csv {
namespace {

constexpr std::size_t most_kept_bytes = 256; // more than a message shows
/// Far more than there may be categories, since many spellings can round to one number.
constexpr std::size_t most_values = 64 * KiB;

} // namespace

void Sighting::keep(std::string_view text, std::uint64_t at) {
    row = at;
    cell = text.substr(0, most_kept_bytes);
}

void Sighting::merge(const Sighting& other) {
    if (other && (count == 0 || other.row < row)) keep(other.cell, other.row);
    count += other.count;
}

void KeyedSighting::add(std::string_view its_key, std::string_view text, std::uint64_t at) {
    if (!is_varied) {
        its_key = its_key.substr(0, most_kept_bytes);
        if (!all) key = its_key;
        is_varied = key != its_key;
    }
    all.add(text, at);
}

void KeyedSighting::merge(const KeyedSighting& other) {
    if (!other.all) return;
    is_varied |= other.is_varied || (all && key != other.key);
    if (!all || other.all.row < all.row) key = other.key;
    all.merge(other.all);
}

void Extent::merge(const Extent& other) {
    if (other.largest.is_larger_in_magnitude(largest)) largest = other.largest;
    places = std::max(places, other.places);
    unreadable.merge(other.unreadable);
    too_long.merge(other.too_long);
    rounded.merge(other.rounded);
    cut_short.merge(other.cut_short);
}

void FractionLengths::add(std::string_view fraction) {
    const std::size_t bare = fraction.find_last_not_of('0') + 1;
    written_[std::min(bare, longest)] |= 1U << std::min(fraction.size(), longest);
}

void FractionLengths::merge(const FractionLengths& other) {
    for (std::size_t i = 0; i <= longest; ++i) written_[i] |= other.written_[i];
}

bool FractionLengths::has_telling_zeros() const {
    bool has_shorter = false; // a fraction with no zero at its end
    for (std::size_t bare = 0; bare <= longest; ++bare) {
        const std::uint32_t lengths = written_[bare] >> bare;
        if (std::popcount(lengths) > 1 || (has_shorter && lengths > 1)) return true;
        has_shorter |= bare != 0 && lengths == 1;
    }
    return false;
}

bool ColumnProfile::has_codes(Mark mark) const {
    return has_code_ || (mark == Mark::point ? after_point_ : after_comma_).has_telling_zeros();
}

Seen ColumnProfile::add_gap(std::string_view cell, std::uint64_t row) {
    if (cell.empty()) {
        ++empty;
    } else {
        added_gaps.add(cell, row);
        if (rules.gaps->depends_on_mark(cell)) {
            (cell.find('.') != std::string_view::npos ? two_way_point : two_way_comma)
                .add(cell, row);
        }
    }
    return {no_number};
}

Seen ColumnProfile::add_other(std::string_view cell, std::uint64_t row) {
    if (may_be_number(cell)) {
        if (const std::optional<double> value = add_number(cell, row)) return {*value};
    }
    const Keyword keyword = keyword_of(cell);
    if (keyword == Keyword::none) {
        words.add(cell, cell, row);
    } else {
        (keyword == Keyword::gap ? usual_gaps : truths).add(cell, row);
    }
    return {no_number, keyword == Keyword::none};
}

std::optional<double> ColumnProfile::add_number(std::string_view cell, std::uint64_t row) {
    const Quantity quantity = Quantity::in(cell);
    const std::string_view figure = quantity.figure;
    const auto* mark = std::ranges::find_if(figure, [](char c) { return c == '.' || c == ','; });
    const bool has_mark = mark != figure.end();
    const std::optional<Decimal> point = quantity.value(Mark::point);
    const std::optional<Decimal> comma = has_mark ? quantity.value(Mark::comma) : point;
    if (!point && !comma) return std::nullopt;
    const Decimal& likely = !comma || (point && rules.likely_mark == Mark::point) ? *point : *comma;

    if (quantity.unit.empty()) {
        ++numbers;
        has_nonzero_number |= likely.digits != 0;
        note_spelling(cell);
    } else {
        quantities.add(quantity.unit, cell, row);
    }
    if (has_mark && point && comma) (*mark == '.' ? two_way_point : two_way_comma).add(cell, row);
    measure(by_point, point, cell, row);
    measure(by_comma, comma, cell, row);
    return likely.approximately();
}

void ColumnProfile::note_spelling(std::string_view number) {
    const auto* last_other = std::find_if_not(number.rbegin(), number.rend(), is_digit).base();
    const std::string_view head(number.begin(), last_other);
    const std::string_view tail = number.substr(head.size());
    const auto has = [&](char c) { return std::ranges::count(head, c); };
    has_code_ |= (number.size() > 1 && number[0] == '0' && is_digit(number[1])) ||
                 (number[0] == '+' && has('.') == 0 && number.size() > 7);
    ++spellings_noted_;
    if (head.ends_with('.') || has('.') == 0) after_point_.add(head.ends_with('.') ? tail : "");
    if (head.ends_with(',') || has(',') == 0) after_comma_.add(head.ends_with(',') ? tail : "");
    if (head.empty()) return;
    if (head.back() != '.') {
        has_code_ |= (is_ascii_letter(head.back()) && has('.') + has(',') == 0) ||
                     (head.back() == ' ' && has(' ') > 1);
    } else if (has('.') > 2) {
        has_code_ = true;
    }
}

void ColumnProfile::measure(Extent& extent, const std::optional<Decimal>& number,
                            std::string_view cell, std::uint64_t row) const {
    if (!number) return extent.unreadable.add(cell, row);
    const Decimal kept = rules.round ? number->rounded(*rules.round) : *number;
    if (kept.places() != number->places()) {
        extent.rounded.add(cell, row);
    } else if (kept.inexact) {
        extent.cut_short.add(cell, row);
    }
    if (kept.places() > calc::most_column_decimals ||
        (kept.exponent > 0 && kept.order() > int{calc::most_column_decimals})) {
        return extent.too_long.add(cell, row);
    }
    extent.places = std::max(extent.places, kept.places());
    if (kept.is_larger_in_magnitude(extent.largest)) extent.largest = kept;
}

bool ColumnProfile::has_too_many_values() const {
    return values.size() > most_values || value_bytes > calc::most_dictionary_bytes;
}

void ColumnProfile::collect(std::string_view cell) {
    if (has_too_many_values() || values.contains(cell)) return;
    values.emplace(cell);
    value_bytes += cell.size();
}

void ColumnProfile::merge(const ColumnProfile& other) {
    empty += other.empty;
    added_gaps.merge(other.added_gaps);
    usual_gaps.merge(other.usual_gaps);
    numbers += other.numbers;
    has_nonzero_number |= other.has_nonzero_number || other.largest_whole_ != 0;
    quantities.merge(other.quantities);
    truths.merge(other.truths);
    words.merge(other.words);
    has_code_ |= other.has_code_;
    after_point_.merge(other.after_point_);
    after_comma_.merge(other.after_comma_);
    if (other.numbers > other.spellings_noted_) {
        after_point_.add("");
        after_comma_.add("");
    }
    two_way_point.merge(other.two_way_point);
    two_way_comma.merge(other.two_way_comma);
    by_point.merge(other.by_point);
    by_comma.merge(other.by_comma);
    for (Extent* extent : {&by_point, &by_comma})
        extent->merge({.largest = {other.largest_whole_}});
    for (const std::string& value : other.values) collect(value);
}

} // namespace pkx::csv
