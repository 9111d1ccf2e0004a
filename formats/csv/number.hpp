// Numbers as people write them in cells.
#pragma once

#include "core/spelling.hpp"
#include "protocols/calc/layout.hpp"

#include <optional>

namespace pkx::csv {

/// The decimal mark. The other one may group thousands, as a space or an apostrophe may.
enum class Mark : char { point = '.', comma = ',' };

constexpr std::string_view typographic_minus = "\xe2\x88\x92";

constexpr bool is_ascii_letter(char c) {
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

/// digits 10^exponent. Zeros at the end of a fraction are dropped.
struct Decimal {
    calc::Word digits = 0;
    int exponent = 0;
    bool negative = false;
    bool inexact = false; ///< it had more than the 38 digits that are kept

    [[nodiscard]] unsigned places() const { return std::max(0, -exponent); }
    /// Its magnitude is below 10 to this power, and unless it is zero, below no lower one.
    [[nodiscard]] int order() const;
    [[nodiscard]] bool is_larger_in_magnitude(const Decimal& other) const;
    /// To the nearest, and ties to even.
    [[nodiscard]] Decimal rounded(unsigned wanted_places) const;
    /// Times 10^power.
    [[nodiscard]] Decimal shifted(int power) const;
    [[nodiscard]] double approximately() const;

    /// Times 10^wanted_places, which are at least its own.
    [[nodiscard]] mpz_class scaled(unsigned wanted_places) const;
    /// Sets one row of a column's limbs, which hold zeros. False if the column cannot hold it.
    [[nodiscard]] bool store(const calc::Column& column, std::span<calc::Words> limbs,
                             std::size_t row) const;
};

/// The commonest cell, read quickly: up to 18 digits, with no needless zero in front.
[[nodiscard]] inline std::optional<std::uint64_t> parse_digits(std::string_view cell) {
    if (cell.empty() || cell.size() > 18 || (cell[0] == '0' && cell.size() > 1)) return {};
    std::uint64_t value = 0;
    for (const char c : cell) {
        if (!is_digit(c)) return {};
        value = 10 * value + (c - '0');
    }
    return value;
}

[[nodiscard]] std::optional<Decimal> parse_number(std::string_view cell, Mark mark);
/// With either mark.
[[nodiscard]] bool is_number(std::string_view cell);

/// Appends scaled / 10^places, with a decimal point and all those places.
void append_number(std::string& text, calc::Word scaled, unsigned places);
/// The same number with no needless zeros, and with an exponent if it would start or end in many.
[[nodiscard]] std::string shortest_text(const mpz_class& scaled, unsigned places);

} // namespace pkx::csv
