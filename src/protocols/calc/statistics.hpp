// The owner's last step: from exact sums and counts to a statistic.
#pragma once

#include "protocols/calc/expression.hpp"
#include "protocols/calc/real.hpp"

#include <map>
#include <span>

namespace pkx::calc {

/// Sums over the rows where the first argument x and the second y both have a value.
template <class Sum>
struct Moments {
    Sum n, x, y, xx, yy, xy;
};

/// How many rows have each value.
using Histogram = std::map<mpq_class, mpq_class>;

/// With one argument, it reads only n, x and xx.
[[nodiscard]] Real statistic_of(Statistic statistic, const Moments<mpq_class>& sums);

/// With the n values in order and numbered from 0, the one at `fraction` (n - 1). Between two of
/// them it is on the line that joins them.
[[nodiscard]] Real quantile_of(const Histogram& counts, const mpq_class& fraction);

/// The value of a formula over results.
[[nodiscard]] Real result_of(const Formula& formula, std::span<const Real> measures);

} // namespace pkx::calc
