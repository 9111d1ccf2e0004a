// The owner's last step: from exact sums to a statistic.
#pragma once

#include "protocols/calc/expression.hpp"

namespace pkx::calc {

/// Sums over the rows where the arguments x and y both have a value.
template <class Sum>
struct Moments {
    Sum n, x, y, xx, yy, xy;
};

struct Answer {
    std::optional<double> value;    ///< correctly rounded; empty if undefined, as 0/0 is
    std::optional<mpq_class> exact; ///< empty also for an irrational root
};

/// With one argument, it reads only n, x and xx.
[[nodiscard]] Answer answer_of(Statistic statistic, const Moments<mpq_class>& sums);

} // namespace pkx::calc
