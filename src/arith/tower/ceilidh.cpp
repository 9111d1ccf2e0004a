// Rubin and Silverberg's maps between T6(F_Q) and the plane over F_Q, in closed form.
#include "arith/tower/inversion.hpp"
#include "arith/tower/symbols.hpp"

namespace pkx::tower {
namespace {

/// An element of F_Q. Sums stay unreduced; a product of sums of a few dozen terms is reduced again.
template <std::size_t L, std::size_t D>
struct Number {
    Word limb[D * L];

    Number operator+(const Number& b) const {
        Number sum;
        for (std::size_t k = 0; k < D * L; ++k) sum.limb[k] = limb[k] + b.limb[k];
        return sum;
    }
    Number operator-(const Number& b) const {
        Number difference;
        for (std::size_t k = 0; k < D * L; ++k) difference.limb[k] = limb[k] - b.limb[k];
        return difference;
    }
    [[nodiscard]] Number rotated(std::size_t places) const {
        Number result;
        std::rotate_copy(limb, limb + places * L, limb + D * L, result.limb);
        return result;
    }
};

template <std::size_t L, std::size_t D>
void multiply(Word* out, const Word* a, const Word* b, const Modulus& modulus) {
    using Base = BaseField<ScalarWords, L, D>;
    typename Base::Wide product[D * Base::columns];
    Base::multiply(product, a, b, modulus);
    Base::reduce(out, product, modulus);
}

template <std::size_t L>
void from_symbol(Word* number, const Word* symbol, const Modulus& modulus) {
    multiply<L, 1>(number, symbol, modulus.r_squared, modulus);
}

/// Dividing so small a number by R leaves a value from 0 to q, so only q itself needs mending.
template <std::size_t L>
void to_symbol(Word* symbol, const Word* number, const Modulus& modulus) {
    using Base = BaseField<ScalarWords, L, 1>;
    typename Base::Wide columns[Base::columns] = {};
    std::copy_n(number, L, columns);
    Base::reduce(symbol, columns, modulus);
    std::uint64_t differences = 0;
    for (std::size_t k = 0; k < L; ++k) differences |= symbol[k] ^ modulus.q[k];
    const auto keep = static_cast<Word>((~ct::is_zero(differences)).bits());
    for (std::size_t k = 0; k < L; ++k) symbol[k] &= keep;
}

/// As invert_symbol, but by Lehmer's algorithm, which is twice as fast.
template <std::size_t L>
void invert_symbol_vartime(Word* out, const Word* symbol, const Modulus& modulus) {
    mpz_class value = read_limbs(symbol, L);
    if (mpz_invert(value.get_mpz_t(), value.get_mpz_t(), modulus.integer) == 0) value = 0;
    Word inverse[L];
    write_limbs(inverse, L, value);
    from_symbol<L>(out, inverse, modulus);
}

template <std::size_t L, std::size_t D>
class Ceilidh {
    using Value = Number<L, D>;

    /// In the normal basis, every coordinate of 1 is -1.
    static Value one(const Modulus& modulus) {
        Value result;
        for (std::size_t k = 0; k < D * L; ++k) {
            result.limb[k] = D == 1 ? modulus.one[k] : -modulus.one[k % L];
        }
        return result;
    }

    static Value times(const Value& a, const Value& b, const Modulus& modulus) {
        Value product;
        multiply<L, D>(product.limb, a.limb, b.limb, modulus);
        return product;
    }

    /// Itoh and Tsujii: 1/a is the product of a's conjugates over its norm. The mask says a != 0.
    static Word invert(Value& a, const Modulus& modulus, decltype(invert_symbol<L>) invert_norm) {
        Value conjugates = one(modulus);
        if constexpr (D == 5) {
            const Value two = times(a.rotated(1), a.rotated(2), modulus);
            const Value four = times(two, two.rotated(2), modulus);
            a = times(a, four, modulus); // every coordinate is minus the norm
            conjugates = Value{} - four;
        }
        Word norm[L];
        Word inverse[L];
        to_symbol<L>(norm, a.limb, modulus);
        invert_norm(inverse, norm, modulus);
        for (std::size_t i = 0; i < D; ++i) {
            multiply<L, 1>(a.limb + i * L, conjugates.limb + i * L, inverse, modulus);
        }
        std::uint64_t any = 0;
        for (const Word limb : norm) any |= limb;
        return static_cast<Word>((~ct::is_zero(any)).bits());
    }

    /// With f = 1 - a^2 - b^2 + ab and U = 1 + a(w + 1/w) + b(w^2 + 1/w^2), the element is
    /// (U + f w^3)/(U + f w^6). Less 1, each coefficient is a polynomial times f/N, for one norm N.
    static Word psi(Word* element, const Word* symbols, const Modulus& modulus) {
        const auto mul = [&](const Value& x, const Value& y) { return times(x, y, modulus); };
        Value a;
        Value b;
        for (std::size_t i = 0; i < D; ++i) {
            from_symbol<L>(a.limb + i * L, symbols + 2 * i * L, modulus);
            from_symbol<L>(b.limb + i * L, symbols + (2 * i + 1) * L, modulus);
        }
        const Value ab = mul(a, b);
        const Value aa = mul(a, a);
        const Value g = aa + mul(b, b - a); // 1 - f
        const Value f = one(modulus) - g;
        const Value gg = mul(g, g);
        const Value ff = f - g + gg;
        const Value ga = mul(g, a);
        const Value gb = mul(g, b);
        const auto thrice = [](const Value& x) { return x + x + x; };
        const Value cubes = ga + gb;
        const Value norm = one(modulus) + mul(gg, g) + cubes + mul(thrice(ab), b - a - a);

        // One inversion gives f/N as f^2/(f N), and tells whether f is zero.
        Value scale = mul(f, norm);
        const Word defined = invert(scale, modulus, invert_symbol_vartime<L>);
        scale = mul(scale, ff);

        const Value n4 = cubes + g - thrice(ab) + a - b - b;
        const Value n5 = cubes + g + thrice(ab - aa) + b - a - a;
        const Value numerators[6] = {
            ff + ff - thrice(f), n4 + n5 + thrice(a - ga), n4 + n5 + thrice(b - gb), ff, n4, n5};
        for (std::size_t j = 0; j < 6; ++j) {
            const Value coefficient = mul(numerators[j], scale) + (j == 0 ? one(modulus) : Value{});
            for (std::size_t k = 0; k < D * L; ++k)
                element[k * row_words + j] = coefficient.limb[k];
        }
        return defined;
    }

    /// Undefined at 1 and w^6, for which it writes (1, 0): a zero of f, and so no other's image.
    static Word rho(Word* symbols, const Word* element, const Modulus& modulus) {
        Value c[6];
        for (std::size_t j = 0; j < 6; ++j) {
            for (std::size_t k = 0; k < D * L; ++k) c[j].limb[k] = element[k * row_words + j];
        }
        const Value unit = one(modulus);
        Value scale = unit - c[0] + c[3] + c[3];
        const Word defined = invert(scale, modulus, invert_symbol<L>);
        Value a = times(c[1] - c[4] - c[5], scale, modulus);
        const Value b = times(c[2] - c[4] - c[5], scale, modulus);
        for (std::size_t k = 0; k < D * L; ++k) a.limb[k] += unit.limb[k] & ~defined;
        for (std::size_t i = 0; i < D; ++i) {
            to_symbol<L>(symbols + 2 * i * L, a.limb + i * L, modulus);
            to_symbol<L>(symbols + (2 * i + 1) * L, b.limb + i * L, modulus);
        }
        return defined;
    }

public:
    static constexpr SymbolKernel table{from_symbol<L>, to_symbol<L>, psi, rho};
};

} // namespace

SymbolKernel symbol_kernel(std::size_t shape) {
    return kernel_for<Ceilidh>(shape);
}

} // namespace pkx::tower
