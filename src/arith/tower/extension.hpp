// F_Q[w]/(w^6 + w^3 + 1), written once for both base fields and for any way of holding six lanes.
//
// Every formula is a linear map of the lanes, six independent products in F_Q, and another linear
// map. A vector unit makes the six products in one pass, and scalar code in six.
#pragma once

#include "arith/tower/base_field.hpp"

namespace pkx::tower {

/// Lanes::pick<...>(x, y) gathers six lanes: 0 to 5 are those of x, 8 to 13 those of y, and a
/// negative index gives zero.
template <class Lanes, std::size_t L, std::size_t D>
class Extension {
    using Base = BaseField<typename Lanes::Words, L, D>;
    using Row = typename Lanes::Row;
    static constexpr std::size_t rows = D * L;
    static constexpr std::size_t wide_rows = D * Base::columns;
    using Value = typename Base::Narrow[Lanes::passes][rows];
    using Product = typename Base::Wide[Lanes::passes][wide_rows];
    static constexpr int _ = -1;

    template <int... Index, class AnyRow>
    [[gnu::always_inline]] static AnyRow pick(const AnyRow& x) {
        return Lanes::template pick<Index...>(x, x);
    }
    template <int... Index, class AnyRow>
    [[gnu::always_inline]] static AnyRow pick(const AnyRow& x, const AnyRow& y) {
        return Lanes::template pick<Index...>(x, y);
    }

    static void multiply_lanes(Product& out, const Value& a, const Value& b,
                               const Modulus& modulus) {
        for (std::size_t pass = 0; pass < Lanes::passes; ++pass) {
            Base::multiply(out[pass], a[pass], b[pass], modulus);
        }
    }

    static void reduce_lanes(Value& out, const Product& product, const Modulus& modulus) {
        for (std::size_t pass = 0; pass < Lanes::passes; ++pass) {
            Base::reduce(out[pass], product[pass], modulus);
        }
    }

    /// With a = A + B w^3 for quadratics A and B: Karatsuba's six operands of A, B and A - B.
    static void evaluate(Value (&out)[3], const Word* a) {
        for (std::size_t k = 0; k < rows; ++k) {
            const Row c = Lanes::load(a + k * row_words);
            const Row low = pick<0, 1, 2, 0, 0, 1>(c) + pick<_, _, _, 1, 2, 2>(c);
            const Row high = pick<3, 4, 5, 3, 3, 4>(c) + pick<_, _, _, 4, 5, 5>(c);
            Lanes::scatter(out[0], k, low);
            Lanes::scatter(out[1], k, high);
            Lanes::scatter(out[2], k, low - high);
        }
    }

    /// 18 products in F_Q.
    static void multiply(Word* out, const Word* a, const Word* b, const Modulus& modulus) {
        Value left[3];
        Value right[3];
        Product products[3];
        evaluate(left, a);
        evaluate(right, b);
        for (std::size_t i = 0; i < 3; ++i) multiply_lanes(products[i], left[i], right[i], modulus);
        for (std::size_t k = 0; k < wide_rows; ++k) {
            // The result is x + y w^3, once each is interpolated to a quartic in w.
            const auto lows = Lanes::gather(products[0], k);
            const auto x = lows - Lanes::gather(products[1], k);
            const auto y = lows - Lanes::gather(products[2], k);
            Lanes::scatter(products[0], k,
                           pick<0, 3, 4, 5, 2, 12>(x, y) + pick<9, _, 1, 9, 11, 9>(x, y) +
                               pick<2, _, _, 2, _, _>(y) + pick<_, _, _, 0, _, _>(y) -
                               pick<13, 0, 0, 1, 8, 8>(x, y) - pick<_, 1, 2, 2, 9, 10>(x, y) -
                               pick<_, 2, _, 5, 2, _>(y));
        }
        reduce_lanes(left[0], products[0], modulus);
        for (std::size_t k = 0; k < rows; ++k) {
            Lanes::store(out + k * row_words, Lanes::gather(left[0], k));
        }
    }

    /// 6 products in F_Q. On the torus, z = a + b w + c w^2 over F_Q[w^3] has
    /// z^2 = 3(a^2 + c^2 w^4 + b^2 w^2) - 2/z. Each coefficient of that is 3(u + r)(v + s) + t,
    /// with u and v linear in z and r, s and t constant, so no unreduced term is carried forward.
    static void square(Word* out, const Word* a, const Modulus& modulus) {
        const auto term = [&](std::size_t which, std::size_t k) {
            return Lanes::load(modulus.square_terms[which] + k % L * row_words);
        };
        Value left;
        Value right;
        Product product;
        for (std::size_t k = 0; k < rows; ++k) {
            const Row c = Lanes::load(a + k * row_words);
            const Row u = pick<0, 5, 1, 3, 2, 4>(c) - pick<3, _, 4, _, _, _>(c) + term(0, k);
            const Row v = pick<0, 5, 1, 0, 2, 1>(c) + pick<3, _, 4, 0, _, 1>(c) -
                          pick<_, 2, _, 3, 5, 4>(c) - pick<_, 2, _, _, 5, _>(c) + term(1, k);
            Lanes::scatter(left, k, u + u + u);
            Lanes::scatter(right, k, v);
        }
        multiply_lanes(product, left, right, modulus);
        reduce_lanes(left, product, modulus);
        for (std::size_t k = 0; k < rows; ++k) {
            Lanes::store(out + k * row_words, Lanes::gather(left, k) + term(2, k));
        }
    }

    static void apply(Word* __restrict out, const Word* a, const Automorphism& map) {
        std::size_t to = map.rotation * L;
        for (std::size_t k = 0; k < rows; ++k, to = to + 1 == rows ? 0 : to + 1) {
            const Word* from = a + k * row_words;
            Lanes::store(out + to * row_words,
                         Lanes::load(from, map.plus) - Lanes::load(from, map.minus));
        }
    }

    static void look_up(Word* __restrict out, const Word* entries, std::size_t count, Word index,
                        Word invert) {
        Row found[rows] = {};
        for (std::size_t entry = 0; entry < count; ++entry) {
            Word wanted = ((static_cast<Word>(entry) ^ index) - 1) >> 63;
            asm("" : "+r"(wanted)); // or the compiler may branch on it
#pragma GCC unroll unrolling
            for (std::size_t k = 0; k < rows; ++k) {
                found[k] =
                    found[k] | (Lanes::load(entries + (entry * rows + k) * row_words) & wanted);
            }
        }
#pragma GCC unroll unrolling
        for (std::size_t k = 0; k < rows; ++k) {
            const Row c = found[k];
            const Row inverse = pick<0, _, _, _, 5, 4>(c) - pick<3, 2, 1, 3, 2, 1>(c); // w -> 1/w
            Lanes::store(out + k * row_words, c + ((inverse - c) & invert));
        }
    }

public:
    static constexpr ExtensionKernel table{multiply, square, apply, look_up};
};

} // namespace pkx::tower
