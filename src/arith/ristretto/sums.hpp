// Sums of multiples of points, for much less than the multiples cost one by one.
#pragma once

#include "arith/ristretto/point.hpp"

namespace pkx::ristretto {

/// Both must outlive it.
struct Multiple {
    const Point& point;
    const Scalar& factor;
};

/// Fixed windows, with one table for each point and one run of doublings for all.
[[nodiscard]] Point sum(std::span<const Multiple> terms);

/// The same by buckets, if there are enough terms. Its time depends on the factors, not the points.
[[nodiscard]] Point sum_vartime(std::span<const Multiple> terms);

[[nodiscard]] Point select(ct::Mask condition, const Point& if_set, const Point& if_clear);

} // namespace pkx::ristretto
