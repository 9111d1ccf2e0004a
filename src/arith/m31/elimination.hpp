// Linear systems modulo p, in constant time.
//
// A zero pivot is repaired by adding the next row, and no other. That is for random matrices: it
// gives up on a solvable system about once in p^2 for each row, where searching every row under a
// mask would double the work.
#pragma once

#include "arith/m31/matrix.hpp"

namespace pkx::m31 {

/// `value` counts only where `found` is set.
struct Solution {
    Matrix value;
    ct::Mask found;
};

/// The X for which a X + b = 0, if the square matrix a is invertible.
[[nodiscard]] Solution solve(const Matrix& a, const Matrix& b);

[[nodiscard]] Solution inverse(const Matrix& a);
[[nodiscard]] ct::Mask is_invertible(Matrix a);

/// A row that spans the kernel of a square matrix, if that has dimension one. It also gives up if
/// that row ends in two zeros.
[[nodiscard]] Solution kernel_vector(Matrix a);

} // namespace pkx::m31
