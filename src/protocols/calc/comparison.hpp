// One column set against constants, as in `age >= 40` or `sex in (Female, Other)`.
#pragma once

#include "protocols/calc/scanner.hpp"

#include <vector>

namespace pkx::calc {

/// The column decides whether it is read as a number or as text.
struct Literal {
    std::string text;
    std::optional<mpq_class> number;
    bool in_single_quotes = false;
};

struct Comparison {
    enum class Test {
        among,   ///< equal to any of the values
        below,   ///< the one value
        above,   ///< the one value
        between, ///< the two values, or equal to either
        missing,
    };

    std::string column;
    Test test = Test::among;
    bool is_negated = false;
    std::vector<Literal> values;

    /// By bytes.
    [[nodiscard]] bool holds_for(std::string_view text) const;
    /// A usage Error unless the values are numbers too.
    [[nodiscard]] bool holds_for(const mpq_class& number) const;
};

/// Whether the bytes of two texts order them as a reader would: they have no digits, or differ
/// only in the digits of one number or of a date that starts with its year.
[[nodiscard]] bool bytes_give_order(std::string_view cell, std::string_view value);

/// Takes nothing from the scanner unless a comparison starts there.
[[nodiscard]] std::optional<Comparison> scan_comparison(Scanner& scanner);

} // namespace pkx::calc
