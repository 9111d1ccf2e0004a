// The vectorised leaves of linear algebra modulo p, one table for each back end.
#pragma once

#include "arith/m31/field.hpp"

namespace pkx::m31 {

/// Kernels work on whole vectors, so they read and write up to this many elements less one past
/// the last column that they are given. A Matrix has that room after every row.
constexpr std::size_t widest_vector = 16;

/// The most rows that clear_column takes.
constexpr std::size_t tallest_panel = 12;

/// The top left corner of a rectangle of elements, and the distance between its rows.
struct ConstBlock {
    const Element* data;
    std::size_t stride;
};

struct Block {
    Element* data;
    std::size_t stride;

    operator ConstBlock() const { return {data, stride}; }
};

/// A product of a rows x depth matrix and a depth x columns matrix.
struct Shape {
    std::size_t rows;
    std::size_t depth;
    std::size_t columns;
};

/// A `mask` is all ones or all zeros, and may be secret.
struct Kernels {
    /// c += a b.
    void (*multiply_add)(Block c, ConstBlock a, ConstBlock b, Shape shape);
    /// c = a transpose(b). It streams b once for every two rows of a, which end in zeros.
    void (*multiply_transposed)(Block c, ConstBlock a, ConstBlock b, Shape shape);
    /// Adds row k + 1, if there is one, to row k under `mask`, which is set only if the pivot (k,
    /// k) is zero. Then clears the rest of column k without dividing: row r becomes (k, k) row r -
    /// (r, k) row k.
    void (*clear_column)(Block panel, std::size_t rows, std::size_t columns, std::size_t k,
                         Element mask);
    void (*add)(Element* sum, const Element* term, std::size_t count);
    void (*scale)(Element* out, const Element* in, std::size_t count, Element factor);
    void (*select)(Element* out, const Element* if_set, const Element* if_clear, std::size_t count,
                   Element mask);
    /// Whether every word is below p.
    bool (*all_reduced)(const Element* words, std::size_t count);
};

extern const Kernels portable_kernels;
extern const Kernels avx2_kernels;
extern const Kernels avx512_kernels;

/// Those of the current back end.
[[nodiscard]] const Kernels& kernels();

} // namespace pkx::m31
