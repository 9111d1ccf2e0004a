// Numbers as people write them in cells.
#pragma once

#include "protocols/calc/word.hpp"

#include <optional>

namespace pkx::csv {

/// The decimal mark. The other one may group thousands, as a space or an apostrophe may.
enum class Mark : char { point = '.', comma = ',' };

/// The most decimal places that a cell may have.
constexpr unsigned most_places = 18;

/// digits 10^exponent. Zeros at the end of a fraction are dropped.
struct Decimal {
    calc::Word digits = 0;
    int exponent = 0;
    bool negative = false;
    bool inexact = false; ///< it had more digits than were kept

    [[nodiscard]] unsigned places() const { return std::max(0, -exponent); }
    /// To the nearest, and ties to even.
    [[nodiscard]] Decimal rounded(unsigned wanted_places) const;
    /// Its magnitude times 10^wanted_places, at most most_places. Empty unless that is whole, and
    /// the number is below 10^19.
    [[nodiscard]] std::optional<calc::Word> magnitude(unsigned wanted_places) const;
};

/// Empty, NA or a question mark.
[[nodiscard]] bool is_missing(std::string_view cell);
[[nodiscard]] std::optional<Decimal> parse_number(std::string_view cell, Mark mark);
/// With either mark.
[[nodiscard]] bool is_number(std::string_view cell);

/// Appends scaled / 10^places, with a decimal point.
void append_number(std::string& text, calc::Word scaled, unsigned places);

} // namespace pkx::csv
