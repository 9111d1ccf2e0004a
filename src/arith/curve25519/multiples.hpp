// Multiples of points, and sums of them.
#pragma once

#include "arith/curve25519/point.hpp"

namespace pkx::curve25519 {

/// Both must outlive it.
struct Multiple {
    const Point& point;
    const Scalar& factor;
};

/// Fixed windows, with one table for each point and one run of doublings for all.
[[nodiscard]] Point sum(std::span<const Multiple> terms);

/// The same by buckets, if there are enough terms. Its time depends on the factors, not the points.
[[nodiscard]] Point sum_vartime(std::span<const Multiple> terms);

/// A point with z = 1, as an addition takes it: y + x, y - x and 2dxy.
struct AffineAddend {
    Bounded<3> sum;
    Bounded<3> difference;
    Bounded<2> product;
    std::uint64_t padding = 0; ///< to whole vectors
};

/// A table for every window of one point, which leaves no doublings. It takes 102 KiB.
class MultipleTable {
public:
    explicit MultipleTable(const Point& point);

    [[nodiscard]] Point multiple(const Scalar& factor) const;

private:
    SecretVector<AffineAddend> entries_;
};

} // namespace pkx::curve25519
