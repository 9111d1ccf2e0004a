// The words, numbers and marks of a query's text. Spaces between them mean nothing.
#pragma once

#include "core/error.hpp"

#include <gmpxx.h>

#include <optional>

namespace pkx::calc {

/// As in -12, .5 or 1e-9; nothing for any other text.
[[nodiscard]] std::optional<mpq_class> number_in(std::string_view text);

/// A copy remembers its place, and so can look ahead.
class Scanner {
public:
    explicit Scanner(std::string_view text) : rest_(text) {}

    /// The next character, or zero at the end.
    char next();
    bool at_end();
    bool at_quote() { return next() == '"' || next() == '\''; }
    bool at_number();

    bool accept(std::string_view mark);
    /// A whole word, in any letter case.
    bool accept_keyword(std::string_view keyword);

    /// Letters, digits, '_', '.' and the `extra` characters. It may be empty.
    std::string_view word(std::string_view extra = "");
    /// A word that keeps the sign of its exponent.
    std::string_view number_word();
    /// A word, or anything in quotes, where two quotes stand for one.
    std::string name(std::string_view extra = "");

    [[nodiscard]] Error unexpected(std::string_view wanted, const std::string& remedy);

private:
    std::string_view rest_;
};

} // namespace pkx::calc
