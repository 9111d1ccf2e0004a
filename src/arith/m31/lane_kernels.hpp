// Each kernel, written once over a lane type. Only the back ends include this.
//
// Elements are stored in 32 bits and multiplied in 64 (Peng et al., section 4.2). A loaded vector
// needs no unpacking: the multiplier reads the low half of each lane, which holds an even-numbered
// element, and one shift brings down the odd-numbered ones.
#pragma once

#include "arith/m31/kernels.hpp"

#include <concepts>

namespace pkx::m31 {

/// `Vector` is one or more 64-bit lanes with the built-in operators.
template <class L>
concept Lanes = requires(typename L::Vector v, Element e) {
    { L::broadcast(e) } -> std::same_as<decltype(v)>; // to both halves of every lane

    { L::load_odd(&e) } -> std::same_as<decltype(v)>;   // into the low halves
    { L::multiply(v, v) } -> std::same_as<decltype(v)>; // the low halves
    { L::reduce_once(v) } -> std::same_as<decltype(v)>; // every half, from below 2p
    { L::sum(v) } -> std::same_as<std::uint64_t>;
};

template <Lanes L>
class LaneKernels {
public:
    static constexpr Kernels table() {
        return {multiply_add, multiply_transposed, clear_column, add, scale, select, all_reduced};
    }

private:
    using Vector = typename L::Vector;

    static constexpr std::size_t width = sizeof(Vector) / sizeof(Element);
    static_assert(widest_vector % width == 0);

    // Lazy reduction: a lane that has been folded has room for four products, and not for five.
    static constexpr std::size_t products_per_fold = 4;
    static_assert((UINT64_MAX - (p + (UINT64_MAX >> 31))) / (std::uint64_t{p} * p) ==
                  products_per_fold);

    /// Rows that share each loaded vector. Their sums fill half of AVX2's registers.
    static constexpr std::size_t tile_rows = 4;

    static Vector load(const Element* from) {
        Vector v;
        __builtin_memcpy(&v, from, sizeof v);
        return v;
    }

    static void store(Element* to, Vector v) { __builtin_memcpy(to, &v, sizeof v); }

    template <class T>
    static T folded(T v) {
        return (v & p) + (v >> 31);
    }

    /// Unreduced sums for one vector of elements.
    struct Sums {
        Vector even;
        Vector odd;

        void add_product(Vector elements, Vector factor) {
            even += L::multiply(elements, factor);
            odd += L::multiply(elements >> 32, factor);
        }
        void fold() { *this = {folded(even), folded(odd)}; }
        /// The sums are below 2^31 p: each has been folded, or is a single product.
        [[nodiscard]] Vector reduced() const {
            return L::reduce_once(folded(even) | (folded(odd) << 32));
        }
    };

    template <std::size_t Rows>
    static void multiply_add_tile(Block c, ConstBlock a, ConstBlock b, Shape shape) {
        for (std::size_t column = 0; column < shape.columns; column += width) {
            Sums sums[Rows];
#pragma GCC unroll 4
            for (std::size_t r = 0; r < Rows; ++r) {
                const Vector old = load(c.data + r * c.stride + column);
                sums[r] = {old & UINT32_MAX, old >> 32};
            }
            const auto add_term = [&](std::size_t k) {
                const Vector elements = load(b.data + k * b.stride + column);
#pragma GCC unroll 4
                for (std::size_t r = 0; r < Rows; ++r) {
                    sums[r].add_product(elements, L::broadcast(a.data[r * a.stride + k]));
                }
            };
            for (std::size_t k = 0; k < shape.depth; k += products_per_fold) {
#pragma GCC unroll 4
                for (std::size_t i = 0; i < products_per_fold; ++i) {
                    if (k + i < shape.depth) add_term(k + i);
                }
#pragma GCC unroll 4
                for (std::size_t r = 0; r < Rows; ++r) sums[r].fold();
            }
#pragma GCC unroll 4
            for (std::size_t r = 0; r < Rows; ++r) {
                store(c.data + r * c.stride + column, sums[r].reduced());
            }
        }
    }

    template <std::size_t Rows = tile_rows>
    static void multiply_add(Block c, ConstBlock a, ConstBlock b, Shape shape) {
        for (; shape.rows >= Rows; shape.rows -= Rows) {
            multiply_add_tile<Rows>(c, a, b, shape);
            c.data += Rows * c.stride;
            a.data += Rows * a.stride;
        }
        if constexpr (Rows > 1) multiply_add<Rows - 1>(c, a, b, shape);
    }

    /// The dot product of each of `Rows` rows of a with each of `Columns` rows of b.
    template <std::size_t Rows, std::size_t Columns>
    static void dot_tile(Block c, ConstBlock a, ConstBlock b, std::size_t depth) {
        Vector sums[Rows * Columns] = {};
        const auto add_two_products = [&](std::size_t k) {
#pragma GCC unroll 8
            for (std::size_t i = 0; i < Rows * Columns; ++i) {
                const Element* const left = a.data + i % Rows * a.stride + k;
                const Element* const right = b.data + i / Rows * b.stride + k;
                sums[i] += L::multiply(load(left), load(right)) +
                           L::multiply(L::load_odd(left), L::load_odd(right));
            }
        };
        for (std::size_t k = 0; k < depth; k += 2 * width) {
            add_two_products(k);
            if (k + width < depth) add_two_products(k + width);
#pragma GCC unroll 8
            for (Vector& sum : sums) sum = folded(sum);
        }
#pragma GCC unroll 8
        for (std::size_t i = 0; i < Rows * Columns; ++i) {
            const std::uint64_t sum = folded(L::sum(sums[i]));
            c.data[i % Rows * c.stride + i / Rows] = (sum + ((sum + 1) >> 31)) & p;
        }
    }

    template <std::size_t Rows, std::size_t Columns = 2 * tile_rows / Rows>
    static void dot_rows(Block c, ConstBlock a, ConstBlock b, Shape shape) {
        for (; shape.columns >= Columns; shape.columns -= Columns) {
            dot_tile<Rows, Columns>(c, a, b, shape.depth);
            c.data += Columns;
            b.data += Columns * b.stride;
        }
        if constexpr (Columns > 1) dot_rows<Rows, Columns / 2>(c, a, b, shape);
    }

    static void multiply_transposed(Block c, ConstBlock a, ConstBlock b, Shape shape) {
        for (; shape.rows >= 2; shape.rows -= 2) {
            dot_rows<2>(c, a, b, shape);
            c.data += 2 * c.stride;
            a.data += 2 * a.stride;
        }
        if (shape.rows == 1) dot_rows<1>(c, a, b, shape);
    }

    static void clear_column(Block panel, std::size_t rows, std::size_t columns, std::size_t k,
                             Element mask) {
        Element* const pivot_row = panel.data + k * panel.stride;
        const Element* const next_row = k + 1 < rows ? pivot_row + panel.stride : pivot_row;
        const Vector pivot = L::broadcast(pivot_row[k] | (next_row[k] & mask));
        Element factors[tallest_panel];
        for (std::size_t r = 0; r < rows; ++r) factors[r] = p - panel.data[r * panel.stride + k];

        for (std::size_t column = 0; column < columns; column += width) {
            const Vector repaired = L::reduce_once(load(pivot_row + column) +
                                                   (load(next_row + column) & L::broadcast(mask)));
            store(pivot_row + column, repaired);
            for (std::size_t r = 0; r < rows; ++r) {
                if (r == k) continue;
                Element* const target = panel.data + r * panel.stride + column;
                Sums sums{};
                sums.add_product(load(target), pivot);
                sums.add_product(repaired, L::broadcast(factors[r]));
                sums.fold();
                store(target, sums.reduced());
            }
        }
    }

    static void add(Element* sum, const Element* term, std::size_t count) {
        for (std::size_t i = 0; i < count; i += width) {
            store(sum + i, L::reduce_once(load(sum + i) + load(term + i)));
        }
    }

    static void scale(Element* out, const Element* in, std::size_t count, Element factor) {
        for (std::size_t i = 0; i < count; i += width) {
            Sums product{};
            product.add_product(load(in + i), L::broadcast(factor));
            store(out + i, product.reduced());
        }
    }

    static void select(Element* out, const Element* if_set, const Element* if_clear,
                       std::size_t count, Element mask) {
        const Vector bits = L::broadcast(mask);
        for (std::size_t i = 0; i < count; i += width) {
            store(out + i, (load(if_set + i) & bits) | (load(if_clear + i) & ~bits));
        }
    }

    static bool all_reduced(const Element* words, std::size_t count) {
        // A word is p or more exactly if it or its successor has bit 31.
        Vector seen{};
        for (std::size_t i = 0; i < count; i += width) {
            const Vector v = load(words + i);
            seen |= v | (v + L::broadcast(1));
        }
        return L::sum((seen & L::broadcast(~p)) >> 31) == 0;
    }
};

} // namespace pkx::m31
