// What the owner asks: a statistic of row-wise polynomials, or a new column.
#pragma once

#include <gmpxx.h>

#include <optional>
#include <string>
#include <vector>

namespace pkx::calc {

enum class Statistic {
    count,
    sum,
    mean,
    variance,
    stddev,
    sample_variance,
    sample_stddev,
    covariance,
    correlation,
};

/// One step of a stack machine.
struct Term {
    enum class Kind { column, number, negate, add, multiply, power };

    Kind kind;
    std::string column;
    mpz_class digits;   ///< of a number, which is digits / 10^scale
    unsigned scale = 0; ///< or the exponent of a power
};

/// In postfix order, so that nothing after the parser needs recursion.
using Polynomial = std::vector<Term>;

struct Expression {
    std::string text;
    std::optional<Statistic> statistic; ///< empty for a new column
    std::string name;                   ///< of a new column
    std::vector<Polynomial> arguments;
};

/// STATISTIC(POLYNOMIAL, ...) or NAME = POLYNOMIAL. Anything else is a usage Error.
[[nodiscard]] Expression parse_expression(std::string_view text);

} // namespace pkx::calc
