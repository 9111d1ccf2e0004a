// What the owner asks: statistics and arithmetic between them, or new columns.
#pragma once

#include "protocols/calc/comparison.hpp"

namespace pkx::calc {

enum class Statistic {
    count,
    sum,
    mean,
    variance,
    stddev,
    sample_variance,
    sample_stddev,
    // Of two arguments.
    covariance,
    correlation,
    slope,
    intercept,
    // From the count of each value.
    median,
    quantile,
    min,
    max,
};

/// One step of a stack machine.
struct Term {
    enum class Kind {
        number,
        negate,
        add,
        multiply,
        divide,
        power,
        // Only between results.
        measure,
        square_root,
        magnitude,
        // Only within a row.
        column,
        indicator, ///< a condition as 1 or 0
        // Conditions, which have a stack of their own.
        comparison,
        opposite,
        both,
        either,
    };

    Kind kind;
    std::string text; ///< a column's name, or a number as it is written
    mpq_class number;
    std::size_t index = 0; ///< of a measure, or the exponent of a power
    Comparison comparison;
};

/// In postfix order, so that nothing after the parser needs recursion.
using Formula = std::vector<Term>;

/// One statistic of formulas over each row.
struct Measure {
    Statistic statistic;
    std::vector<Formula> arguments;
    mpq_class fraction; ///< of the way from the least value to the greatest

    [[nodiscard]] bool counts_values() const { return statistic >= Statistic::median; }
};

struct Expression {
    std::string text;
    std::string name; ///< of a new column
    /// Over each row for a new column, and otherwise over the measures.
    Formula formula;
    std::vector<Measure> measures;

    [[nodiscard]] bool is_new_column() const { return !name.empty(); }
};

struct Condition {
    std::string text;
    Formula formula;
};

/// The expressions are all statistics or all new columns.
struct Question {
    std::vector<Expression> expressions;
    std::vector<std::string> by;  ///< the columns whose values make the groups
    std::vector<Condition> where; ///< a row counts if all of them hold
};

// Whatever does not parse is a usage Error.
[[nodiscard]] Expression parse_expression(std::string_view text);
[[nodiscard]] Condition parse_condition(std::string_view text);

} // namespace pkx::calc
