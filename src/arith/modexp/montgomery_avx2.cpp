// Four lanes on AVX2, and one number along its vectors. The multiplier takes 32 bits and gives 64.
// A column sums whole products, so digits narrow as numbers grow: they have 28 bits at the usual
// sizes, and 26 at the largest.
#include "arith/modexp/lane_kernels.hpp"

#include <immintrin.h>

namespace pkx::modexp {
namespace {

class FourLanes {
public:
    using Vector [[gnu::vector_size(32)]] = Word;

    static constexpr std::size_t count = 4;
    /// A tile's nine sums, one operand, a digit of the other and a product fill the registers.
    /// Operands below 4 m give a result below 2 m.
    static constexpr DigitRules rules{
        .widest = 29, .splits_products = false, .tile = 5, .spare_bits = 4};

    explicit FourLanes(Radix radix)
        : digit_bits_(Vector{} + radix.digit_bits),
          digit_mask_(((Vector{} + 1) << digit_bits_) - 1) {}

    PKX_INLINE static Vector load(const Word* words, std::size_t i) {
        return Vector(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(words + count * i)));
    }
    PKX_INLINE static void store(Word* words, std::size_t i, Vector value) {
        _mm256_storeu_si256(reinterpret_cast<__m256i*>(words + count * i), __m256i(value));
    }
    PKX_INLINE static Vector pinned(Vector value) {
        asm("" : "+x"(value));
        return value;
    }
    PKX_INLINE static Vector matches(Vector values, Word wanted) {
        return Vector(values == wanted);
    }

    /// Two digits fit a lane, so each half of the entries takes one permutation of 32-bit words.
    PKX_INLINE static Vector choose(const Word* digits, Vector indices) {
        static_assert(1U << shared_window == 4 * count);
        const auto places = __m256i((indices & 3) << 1 | (indices >> 2 & 1));
        const auto from_half = [&](std::size_t half) {
            const Vector packed = load(digits, 2 * half) | load(digits, 2 * half + 1) << 32;
            return Vector(_mm256_permutevar8x32_epi32(__m256i(packed), places));
        };
        const Vector upper = pinned(matches(indices >> 3, 1));
        return ((from_half(0) & ~upper) | (from_half(1) & upper)) & UINT32_MAX;
    }

    /// Pinned, or the compiler gathers the products first, and runs out of registers.
    PKX_INLINE static void add_product(Vector* sums, Vector a, Vector b) {
        sums[0] = pinned(sums[0] + multiply(a, b));
    }
    [[nodiscard]] PKX_INLINE Vector low_product(Vector a, Vector b) const {
        return digit_of(multiply(a, b));
    }
    [[nodiscard]] PKX_INLINE Vector digit_of(Vector sum) const { return sum & digit_mask_; }
    [[nodiscard]] PKX_INLINE Vector carry_of(Vector sum) const { return sum >> digit_bits_; }

private:
    PKX_INLINE static Vector multiply(Vector a, Vector b) {
        return Vector(_mm256_mul_epu32(__m256i(a), __m256i(b)));
    }

    Vector digit_bits_;
    Vector digit_mask_;
};

using L = FourLanes;
using Kernels = LaneKernels<L>;
using Vector = L::Vector;

constexpr std::size_t lanes = L::count;
static_assert(L::rules.widest + 1 <= 32, "a square doubles digits before it multiplies");

constexpr std::size_t vectors_for(std::size_t digits) {
    return (digits + lanes - 1) / lanes;
}

/// A number moved up by each of 0 to 3 digits, so that the rows of four digits of a multiplier add
/// to the same vectors of columns, and nothing crosses between lanes.
class Staggered {
public:
    static constexpr std::size_t size_for(std::size_t vectors) {
        return (vectors + 1) * lanes * lanes;
    }

    Staggered(Word* words, std::size_t vectors) : words_(words), vectors_(vectors) {}

    PKX_INLINE void assign(const Word* number) {
        Vector below{};
        for (std::size_t v = 0; v <= vectors_; ++v) {
            const Vector here = v < vectors_ ? L::load(number, v) : Vector{};
            const Vector by_two = __builtin_shufflevector(below, here, 2, 3, 4, 5);
            L::store(words_, lanes * v, here);
            L::store(words_, lanes * v + 1, __builtin_shufflevector(by_two, here, 1, 4, 3, 6));
            L::store(words_, lanes * v + 2, by_two);
            L::store(words_, lanes * v + 3, __builtin_shufflevector(below, by_two, 1, 4, 3, 6));
            below = here;
        }
    }

    /// Adds vector v of the product with four digits, each of which is in every lane.
    PKX_INLINE void add_vector(Word* columns, const Vector* digits, std::size_t v) const {
        Vector sum = L::load(columns, v);
        PKX_UNROLLED for (std::size_t row = 0; row < lanes; ++row) {
            L::add_product(&sum, L::load(words_, lanes * v + row), digits[row]);
        }
        L::store(columns, v, sum);
    }

    /// The same for each vector from `first` up.
    PKX_INLINE void add_rows(Word* columns, const Vector* digits, std::size_t first) const {
        _Pragma("GCC unroll 2") for (std::size_t v = first; v <= vectors_; ++v) {
            add_vector(columns, digits, v);
        }
    }

private:
    Word* words_;
    std::size_t vectors_;
};

/// The workspace of a wide product, which takes the multiplier and the quotient a block of four
/// digits at a time. Each column gets the terms that it would in lanes, and has the same bound.
class Rows {
public:
    static constexpr std::size_t size_for(std::size_t digits) {
        const std::size_t vectors = vectors_for(digits);
        return 2 * Staggered::size_for(vectors) + 2 * vectors * lanes;
    }

    explicit Rows(const WideModulus& m)
        : m_(m), vectors_(vectors_for(m.radix.digits)),
          digit_mask_((Word{1} << m.radix.digit_bits) - 1), modulus_(m.workspace, vectors_),
          factor_(m.workspace + Staggered::size_for(vectors_), vectors_),
          columns_(m.workspace + 2 * Staggered::size_for(vectors_)) {}

    void prepare() { modulus_.assign(m_.modulus); }

    template <bool Squaring>
    PKX_INLINE void multiply(Word* out, const Word* a, const Word* b) {
        factor_.assign(a);
        for (std::size_t v = 0; v < 2 * vectors_; ++v) L::store(columns_, v, L::pinned(Vector{}));
        add_block<Squaring>(b, 0);
        for (std::size_t block = 0; block + 1 < vectors_; ++block) {
            Vector quotient[lanes];
            find_quotient(quotient, block, lanes);
            // The next block's rows need no quotient, and so fill the wait for it.
            add_block<Squaring>(b, block + 1);
            modulus_.add_rows(columns_ + lanes * block, quotient, 1);
        }
        // The last block may be short, and then its upper columns belong to the result.
        const std::size_t last = vectors_ - 1;
        Vector quotient[lanes];
        find_quotient(quotient, last, m_.radix.digits - lanes * last);
        modulus_.add_rows(columns_ + lanes * last, quotient, 0);
        emit(out);
    }

private:
    template <bool Squaring>
    PKX_INLINE void add_block(const Word* b, std::size_t block) {
        Word* columns = columns_ + lanes * block;
        Vector digits[lanes];
        PKX_UNROLLED for (std::size_t row = 0; row < lanes; ++row) {
            digits[row] = Vector{} + b[lanes * block + row];
        }
        if constexpr (Squaring) {
            // A digit meets itself once, each higher digit twice, and no lower one.
            PKX_UNROLLED for (std::size_t v = 0; v < 2; ++v) {
                const Vector place = Vector{0, 1, 2, 3} + lanes * v;
                Vector weighted[lanes];
                PKX_UNROLLED for (std::size_t row = 0; row < lanes; ++row) {
                    weighted[row] = (digits[row] & Vector(place >= 2 * row)) +
                                    (digits[row] & Vector(place > 2 * row));
                }
                factor_.add_vector(columns, weighted, block + v);
            }
            PKX_UNROLLED for (Vector& digit : digits) digit += digit;
        }
        factor_.add_rows(columns, digits, Squaring ? block + 2 : 0);
    }

    /// The digits of the quotient that clear a block's first `count` columns. Each waits for the
    /// last, which is quicker outside the vectors.
    PKX_INLINE void find_quotient(Vector* quotient, std::size_t block, std::size_t count) {
        Word digits[lanes]{};
        PKX_UNROLLED for (std::size_t i = 0; i < lanes; ++i) {
            if (i < count) {
                Word sum = columns_[lanes * block + i] + carry_;
                PKX_UNROLLED for (std::size_t j = 0; j < lanes; ++j) {
                    if (j < i) sum += digits[j] * m_.modulus[i - j];
                }
                digits[i] = sum * m_.negated_inverse & digit_mask_;
                carry_ = (sum + digits[i] * m_.modulus[0]) >> m_.radix.digit_bits;
            }
            quotient[i] = Vector{} + digits[i];
        }
    }

    PKX_INLINE void emit(Word* out) {
        const std::size_t digits = m_.radix.digits;
        _Pragma("GCC unroll 5") for (std::size_t i = 0; i < digits; ++i) {
            const Word sum = columns_[digits + i] + carry_;
            out[i] = sum & digit_mask_;
            carry_ = sum >> m_.radix.digit_bits;
        }
        for (std::size_t i = digits; i < lanes * vectors_; ++i) out[i] = 0;
    }

    WideModulus m_;
    std::size_t vectors_;
    Word digit_mask_;
    Staggered modulus_;
    Staggered factor_;
    Word* columns_;
    Word carry_ = 0;
};

template <bool Squaring>
void scan_rows(Word* out, const Word* a, const Word* b, const WideModulus& m) {
    Rows(m).multiply<Squaring>(out, a, b);
}

void multiply_wide(Word* out, const Word* a, const Word* b, const WideModulus& m) {
    (a == b ? scan_rows<true> : scan_rows<false>)(out, a, b, m);
}

Cycles lane_cycles(double digits) {
    const double product = digits * (1.3 * digits + 12);
    return {product, 0.73 * product};
}

Cycles wide_cycles(double digits) {
    return {digits * (0.32 * digits + 9) + 80, digits * (0.25 * digits + 10) + 80};
}

} // namespace

constinit const VectorUnit avx2_unit{
    .implementation = Implementation::avx2,
    .lanes = lanes,
    .rules = L::rules,
    .multiply_lanes = Kernels::multiply,
    .lane_cycles = lane_cycles,
    .workspace_size = Rows::size_for,
    .prepare_wide = [](const WideModulus& m) { Rows(m).prepare(); },
    .multiply_wide = multiply_wide,
    .wide_cycles = wide_cycles,
    .scan_table = Kernels::scan_table,
    .permute_table = Kernels::permute_table};

} // namespace pkx::modexp
