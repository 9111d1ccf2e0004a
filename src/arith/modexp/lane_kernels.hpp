// Montgomery multiplication of numbers side by side, written once over a lane type. Only the back
// ends include this.
#pragma once

#include "arith/modexp/vector_unit.hpp"

#include <concepts>

// Arrays of vectors stay in registers only if every loop over them is unrolled.
#define PKX_UNROLLED _Pragma("GCC unroll 20")
#define PKX_INLINE [[gnu::always_inline]] inline

namespace pkx::modexp {

/// `Vector` is 64-bit lanes with the built-in operators. An object knows the width of a digit.
template <class L>
concept Lanes = requires(const L lanes, typename L::Vector v, Word* words) {
    { L::count } -> std::convertible_to<std::size_t>;
    { L::rules } -> std::convertible_to<DigitRules>;
    {L(Radix{})};
    { L::load(words, 0) } -> std::same_as<decltype(v)>;
    {L::store(words, 0, v)};
    { L::pinned(v) } -> std::same_as<decltype(v)>;     // in a register, and unknown to the compiler
    { L::matches(v, 0) } -> std::same_as<decltype(v)>; // all ones where a lane has that value
    { L::choose(words, v) } -> std::same_as<decltype(v)>;     // among 2^shared_window digits
    {L::add_product(&v, v, v)};                               // to one column, or to two
    { lanes.low_product(v, v) } -> std::same_as<decltype(v)>; // one digit of it
    { lanes.digit_of(v) } -> std::same_as<decltype(v)>;
    { lanes.carry_of(v) } -> std::same_as<decltype(v)>;
};

/// The running sums of two tiles' worth of columns. Products are scanned column by column, a tile
/// at a time, so the sums never leave the registers whatever the length of the numbers.
template <Lanes L>
class Columns {
public:
    using Vector = typename L::Vector;
    static constexpr std::size_t tile = L::rules.tile;
    /// The words in a tile.
    static constexpr std::size_t stride = tile * L::count;

    PKX_INLINE void add_product(const Word* a, const Word* b) {
        Vector held[tile];
        hold(held, a);
        PKX_UNROLLED for (std::size_t row = 0; row < tile; ++row) {
            add_row(row, held, L::pinned(L::load(b, row)), tile);
        }
    }

    /// Adds every product of tiles a[i] and a[column - i], i from `first`, computing each pair
    /// once.
    PKX_INLINE void add_square(const Word* a, std::size_t first, std::size_t column) {
        Vector carried[tile];
        PKX_UNROLLED for (std::size_t i = 0; i < tile; ++i) {
            carried[i] = sums_[i];
            sums_[i] = Vector{};
        }
        for (std::size_t i = first; 2 * i < column; ++i) {
            add_product(a + i * stride, a + (column - i) * stride);
        }
        if (column % 2 == 0) {
            Vector held[tile];
            hold(held, a + column / 2 * stride);
            PKX_UNROLLED for (std::size_t i = 1; i < tile; ++i) add_row(i, held, held[i], i);
            double_sums();
            PKX_UNROLLED for (std::size_t i = 0; i < tile; ++i) {
                L::add_product(&sums_[2 * i], held[i], held[i]);
            }
        } else {
            double_sums();
        }
        PKX_UNROLLED for (std::size_t i = 0; i < tile; ++i) sums_[i] += carried[i];
    }

    /// Clears the low tile by adding a multiple of the modulus's, and stores the multiplier.
    PKX_INLINE void cancel(const L& lanes, Word* quotient, const LaneModuli& m) {
        Vector held[tile];
        hold(held, m.moduli);
        PKX_UNROLLED for (std::size_t row = 0; row < tile; ++row) {
            const Vector q = lanes.low_product(sums_[row], L::load(m.negated_inverses, 0));
            L::store(quotient, row, q);
            add_row(row, held, q, tile);
            sums_[row + 1] += lanes.carry_of(sums_[row]);
        }
    }

    PKX_INLINE void emit(const L& lanes, Word* out) {
        PKX_UNROLLED for (std::size_t i = 0; i < tile; ++i) {
            L::store(out, i, lanes.digit_of(sums_[i]));
            sums_[i + 1] += lanes.carry_of(sums_[i]);
        }
    }

    PKX_INLINE void advance() {
        PKX_UNROLLED for (std::size_t i = 0; i < tile; ++i) {
            sums_[i] = sums_[tile + i];
            sums_[tile + i] = Vector{};
        }
    }

private:
    PKX_INLINE static void hold(Vector* held, const Word* words) {
        PKX_UNROLLED for (std::size_t i = 0; i < tile; ++i) held[i] = L::pinned(L::load(words, i));
    }

    PKX_INLINE void add_row(std::size_t row, const Vector* a, Vector b, std::size_t length) {
        PKX_UNROLLED for (std::size_t i = 0; i < tile; ++i) {
            if (i >= length) continue; // Clang unrolls before it knows the length
            L::add_product(&sums_[row + i], a[i], b);
        }
    }

    PKX_INLINE void double_sums() { PKX_UNROLLED for (Vector& sum : sums_) sum += sum; }

    Vector sums_[2 * tile]{};
};

/// The functions of a VectorUnit that every back end has.
template <Lanes L>
class LaneKernels {
public:
    static_assert(L::count <= max_lanes);
    // Shorter moduli have no more digits of this width, so radix_for ends for each of them.
    static_assert(L::rules.columns_fit(L::rules.radix_for(longest_modulus)));

    static void multiply(Word* out, const Word* a, const Word* b, const LaneModuli& m) {
        (a == b ? scan_columns<true> : scan_columns<false>)(out, a, b, m);
    }

    static void scan_table(Word* out, const Word* table, std::size_t entries, std::size_t vectors,
                           const Word* indices) {
        const Vector wanted = L::load(indices, 0);
        std::size_t v = 0;
        for (; v + 10 <= vectors; v += 10) {
            scan_vectors<10>(out + L::count * v, table + L::count * v, entries, vectors, wanted);
        }
        for (; v + 4 <= vectors; v += 4) {
            scan_vectors<4>(out + L::count * v, table + L::count * v, entries, vectors, wanted);
        }
        for (; v < vectors; ++v) {
            scan_vectors<1>(out + L::count * v, table + L::count * v, entries, vectors, wanted);
        }
    }

    static void permute_table(Word* out, const Word* table, std::size_t digits,
                              const Word* indices) {
        const Vector wanted = L::load(indices, 0);
        for (std::size_t i = 0; i < digits; ++i) {
            L::store(out, i, L::choose(table + (i << shared_window), wanted));
        }
    }

private:
    using Vector = typename L::Vector;

    template <bool Squaring>
    static void scan_columns(Word* out, const Word* a, const Word* b, const LaneModuli m) {
        constexpr std::size_t stride = Columns<L>::stride;
        const std::size_t tiles = m.radix.digits / L::rules.tile;
        const L lanes(m.radix);
        Columns<L> columns;
        for (std::size_t column = 0; column < 2 * tiles - 1; ++column) {
            const bool low = column < tiles;
            const std::size_t first = low ? 0 : column - tiles + 1;
            if constexpr (Squaring) {
                columns.add_square(a, first, column);
            } else {
                for (std::size_t i = first; i <= column - first; ++i) {
                    columns.add_product(a + i * stride, b + (column - i) * stride);
                }
            }
            for (std::size_t i = first; i < (low ? column : tiles); ++i) {
                columns.add_product(m.moduli + (column - i) * stride, m.scratch + i * stride);
            }
            if (low) {
                columns.cancel(lanes, m.scratch + column * stride, m);
            } else {
                columns.emit(lanes, out + (column - tiles) * stride);
            }
            columns.advance();
        }
        columns.emit(lanes, out + (tiles - 1) * stride);
    }

    template <std::size_t Count>
    PKX_INLINE static void scan_vectors(Word* out, const Word* table, std::size_t entries,
                                        std::size_t stride, Vector indices) {
        Vector found[Count]{};
        for (std::size_t entry = 0; entry < entries; ++entry) {
            // Pinned, or it may become a masked load, whose memory traffic may depend on the mask.
            const Vector mask = L::pinned(L::matches(indices, entry));
            PKX_UNROLLED for (std::size_t v = 0; v < Count; ++v) {
                found[v] |= L::load(table, entry * stride + v) & mask;
            }
        }
        PKX_UNROLLED for (std::size_t v = 0; v < Count; ++v) L::store(out, v, found[v]);
    }
};

} // namespace pkx::modexp
