#include "arith/modexp/montgomery_ifma.hpp"

#include <immintrin.h>

// GCC 12 takes the deliberately undefined operands inside its own intrinsics for mistakes.
#if !defined(__clang__)
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

// Arrays of vectors stay in registers only if every loop over them is unrolled.
#define PKX_UNROLLED _Pragma("GCC unroll 20")
#define PKX_INLINE [[gnu::always_inline]] inline

namespace pkx::ifma {
namespace {

using Vector = __m512i;

PKX_INLINE Vector load(const Word* words, std::size_t i) {
    return _mm512_loadu_si512(words + lanes * i);
}
PKX_INLINE void store(Word* words, std::size_t i, Vector value) {
    _mm512_storeu_si512(words + lanes * i, value);
}
PKX_INLINE Vector broadcast(Word word) {
    return _mm512_set1_epi64(static_cast<long long>(word));
}
PKX_INLINE Vector add_low(Vector sum, Vector a, Vector b) {
    return _mm512_madd52lo_epu64(sum, a, b);
}
PKX_INLINE Vector add_high(Vector sum, Vector a, Vector b) {
    return _mm512_madd52hi_epu64(sum, a, b);
}
PKX_INLINE Vector carry_of(Vector sum) {
    return _mm512_srli_epi64(sum, digit_bits);
}
PKX_INLINE Vector digit_of(Vector sum) {
    return sum & broadcast(digit_mask);
}
/// Makes the compiler hold a value in a register and forget what it knows of it.
PKX_INLINE Vector pinned(Vector value) {
    asm("" : "+v"(value));
    return value;
}

/// The running sums of two tiles' worth of columns. Products are scanned column by column, a tile
/// at a time, so the sums never leave the registers whatever the length of the numbers.
class Columns {
public:
    PKX_INLINE void add_product(const Word* a, const Word* b) {
        Vector held[tile];
        hold(held, a);
        PKX_UNROLLED for (std::size_t row = 0; row < tile; ++row) {
            add_row(row, held, pinned(load(b, row)), tile);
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
            add_product(a + i * tile * lanes, a + (column - i) * tile * lanes);
        }
        if (column % 2 == 0) {
            Vector held[tile];
            hold(held, a + column / 2 * tile * lanes);
            PKX_UNROLLED for (std::size_t i = 1; i < tile; ++i) add_row(i, held, held[i], i);
            double_sums();
            PKX_UNROLLED for (std::size_t i = 0; i < tile; ++i) {
                sums_[2 * i] = add_low(sums_[2 * i], held[i], held[i]);
                sums_[2 * i + 1] = add_high(sums_[2 * i + 1], held[i], held[i]);
            }
        } else {
            double_sums();
        }
        PKX_UNROLLED for (std::size_t i = 0; i < tile; ++i) sums_[i] += carried[i];
    }

    /// Clears the low tile by adding a multiple of the modulus's, and stores the multiplier.
    PKX_INLINE void cancel(Word* quotient, const LaneModuli& m) {
        Vector held[tile];
        hold(held, m.moduli);
        PKX_UNROLLED for (std::size_t row = 0; row < tile; ++row) {
            const Vector q = add_low(Vector{}, sums_[row], load(m.negated_inverses, 0));
            store(quotient, row, q);
            add_row(row, held, q, tile);
            sums_[row + 1] += carry_of(sums_[row]);
        }
    }

    PKX_INLINE void emit(Word* out) {
        PKX_UNROLLED for (std::size_t i = 0; i < tile; ++i) {
            store(out, i, digit_of(sums_[i]));
            sums_[i + 1] += carry_of(sums_[i]);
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
        PKX_UNROLLED for (std::size_t i = 0; i < tile; ++i) held[i] = pinned(load(words, i));
    }

    PKX_INLINE void add_row(std::size_t row, const Vector* a, Vector b, std::size_t length) {
        PKX_UNROLLED for (std::size_t i = 0; i < tile; ++i) {
            if (i >= length) continue; // Clang unrolls before it knows the length
            sums_[row + i] = add_low(sums_[row + i], a[i], b);
            sums_[row + i + 1] = add_high(sums_[row + i + 1], a[i], b);
        }
    }

    PKX_INLINE void double_sums() { PKX_UNROLLED for (Vector& sum : sums_) sum += sum; }

    Vector sums_[2 * tile]{};
};

template <bool Squaring>
void scan_columns(Word* out, const Word* a, const Word* b, const LaneModuli m) {
    constexpr std::size_t stride = tile * lanes;
    const std::size_t tiles = m.digits / tile;
    Columns columns;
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
            columns.cancel(m.scratch + column * stride, m);
        } else {
            columns.emit(out + (column - tiles) * stride);
        }
        columns.advance();
    }
    columns.emit(out + (tiles - 1) * stride);
}

/// Carries through a wide number. One round leaves carries of a single bit; an integer addition of
/// the masks of lanes that make a carry and lanes that pass one on then ripples them.
PKX_INLINE void store_carried(Word* out, const Vector* sums, std::size_t vectors) {
    const Vector full = broadcast(digit_mask);
    Vector below{};
    unsigned ripple = 0;
    PKX_UNROLLED for (std::size_t v = 0; v < vectors; ++v) {
        const Vector carries = carry_of(sums[v]);
        const Vector sum = digit_of(sums[v]) + _mm512_alignr_epi64(carries, below, lanes - 1);
        below = carries;
        const unsigned makes = _mm512_cmpgt_epu64_mask(sum, full);
        const unsigned passes = _mm512_cmpeq_epu64_mask(sum, full);
        ripple = (ripple >> lanes) + 2 * makes + passes;
        const auto takes = static_cast<__mmask8>(ripple ^ passes);
        store(out, v, digit_of(_mm512_mask_sub_epi64(sum, takes, sum, broadcast(~Word{0}))));
    }
}

/// The time of a lone product is the latency from one quotient digit to the next. So all rows but
/// the last drop the low digit q and add q 2^-52, which needs no multiplication to find q.
/// `Fixed` is the number of vectors, or zero where they are too many for the registers.
template <std::size_t Fixed>
void scan_rows(Word* out, const Word* a, const Word* b, const WideModulus m) {
    const std::size_t vectors = Fixed != 0 ? Fixed : (m.digits + lanes - 1) / lanes;
    Vector sums[(Fixed != 0 ? Fixed : max_digits / lanes) + 1];
    const auto low_digit = [&] { return _mm512_broadcastq_epi64(_mm512_castsi512_si128(sums[0])); };
    const auto low_carry = [&] { return _mm512_maskz_srli_epi64(1, sums[0], digit_bits); };
    const auto shifted = [&](std::size_t v) {
        return _mm512_alignr_epi64(sums[v + 1], sums[v], 1);
    };

    Vector digit = broadcast(b[0]);
    Vector last_q{}; // high halves belong one digit up, so they are added one row late
    PKX_UNROLLED for (std::size_t v = 0; v < vectors; ++v) {
        sums[v] = add_low(Vector{}, load(a, v), digit);
    }
    sums[vectors] = Vector{};
    for (std::size_t row = 1; row < m.digits; ++row) {
        const Vector next_digit = broadcast(b[row]);
        const Vector q = low_digit();
        const Vector carry = low_carry();
        PKX_UNROLLED for (std::size_t v = 0; v < vectors; ++v) {
            const Vector factor = load(a, v);
            const Vector inverse = load(m.digit_inverse, v);
            Vector fresh = add_low(add_high(Vector{}, factor, digit), factor, next_digit);
            fresh = add_low(add_high(fresh, inverse, last_q), inverse, q);
            sums[v] = (v == 0 ? pinned(shifted(v) + carry) : shifted(v)) + fresh;
        }
        digit = next_digit;
        last_q = q;
    }

    const Vector q = add_low(Vector{}, low_digit(), broadcast(m.negated_inverse));
    PKX_UNROLLED for (std::size_t v = 0; v < vectors; ++v) {
        sums[v] = add_low(sums[v], load(m.modulus, v), q);
    }
    const Vector carry = low_carry();
    PKX_UNROLLED for (std::size_t v = 0; v < vectors; ++v) {
        Vector fresh = add_high(Vector{}, load(a, v), digit);
        fresh = add_high(fresh, load(m.digit_inverse, v), last_q);
        sums[v] = shifted(v) + add_high(fresh, load(m.modulus, v), q);
    }
    sums[0] += carry;
    store_carried(out, sums, vectors);
}

template <std::size_t Count>
PKX_INLINE void scan_vectors(Word* out, const Word* table, std::size_t entries, std::size_t stride,
                             Vector indices) {
    Vector found[Count]{};
    for (std::size_t entry = 0; entry < entries; ++entry) {
        // Pinned, or it would become a masked load, whose memory traffic may depend on the mask.
        const Vector mask =
            pinned(_mm512_movm_epi64(_mm512_cmpeq_epu64_mask(indices, broadcast(entry))));
        PKX_UNROLLED for (std::size_t v = 0; v < Count; ++v) {
            found[v] |= load(table, entry * stride + v) & mask;
        }
    }
    PKX_UNROLLED for (std::size_t v = 0; v < Count; ++v) store(out, v, found[v]);
}

} // namespace

void multiply_lanes(Word* out, const Word* a, const Word* b, const LaneModuli& m) {
    (a == b ? scan_columns<true> : scan_columns<false>)(out, a, b, m);
}

void multiply_wide(Word* out, const Word* a, const Word* b, const WideModulus& m) {
    constexpr decltype(&scan_rows<0>) by_tiles[]{scan_rows<0>, scan_rows<2>, scan_rows<3>,
                                                 scan_rows<4>, scan_rows<5>, scan_rows<7>,
                                                 scan_rows<8>, scan_rows<9>, scan_rows<10>};
    const std::size_t tiles = m.digits / tile;
    by_tiles[tiles < sizeof by_tiles / sizeof *by_tiles ? tiles : 0](out, a, b, m);
}

void scan_table(Word* out, const Word* table, std::size_t entries, std::size_t vectors,
                const Word* indices) {
    const Vector wanted = load(indices, 0);
    std::size_t v = 0;
    for (; v + tile <= vectors; v += tile) {
        scan_vectors<tile>(out + lanes * v, table + lanes * v, entries, vectors, wanted);
    }
    for (; v + 4 <= vectors; v += 4) {
        scan_vectors<4>(out + lanes * v, table + lanes * v, entries, vectors, wanted);
    }
    for (; v < vectors; ++v) {
        scan_vectors<1>(out + lanes * v, table + lanes * v, entries, vectors, wanted);
    }
}

void permute_table(Word* out, const Word* table, std::size_t digits, const Word* indices) {
    const Vector wanted = load(indices, 0);
    for (std::size_t i = 0; i < digits; ++i) {
        store(out, i,
              _mm512_permutex2var_epi64(load(table, 2 * i), wanted, load(table, 2 * i + 1)));
    }
}

} // namespace pkx::ifma
