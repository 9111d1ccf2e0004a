// What only the tables can settle about a question: whether a word is a column or a constant.
#pragma once

#include "protocols/calc/expression.hpp"
#include "protocols/calc/named_table.hpp"

namespace pkx::calc {

/// Where columns are named by numbers, `mean(2020)` is made to mean a column. Whatever else could
/// be read in two ways is a usage Error, as is a column that is text in only some of the tables.
/// Returns doubts about what has an answer but looks like a slip, such as a value that no row has.
[[nodiscard]] std::vector<Error> settle(Question& question, std::span<const NamedTable> tables);

} // namespace pkx::calc
