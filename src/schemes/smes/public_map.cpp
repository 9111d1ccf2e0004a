#include "schemes/smes/public_map.hpp"

#include "core/error.hpp"
#include "core/parallel.hpp"

namespace pkx::smes {

using m31::Element;
using m31::Matrix;

namespace {

/// Rough costs, from which parallel_for decides whether threads pay.
Microseconds time_to_multiply(std::size_t products) {
    return Microseconds(static_cast<double>(products) / 20'000);
}

/// The central map (A B, A C), by the coefficients of x in each entry of A, B and C.
class CentralMap {
public:
    explicit CentralMap(const SecretMaps& maps)
        : size_(maps.size), a_(maps.a_from_x), b_(inverse_of_secret(maps.x_from_b)),
          c_(maps.c_from_b * b_) {}

    /// Writes the coefficients of x_i x_0 to x_i x_i into every polynomial.
    void write_terms(std::size_t i, m31::Block polynomials) const {
        constexpr Element half = (m31::p + 1) / 2;
        std::size_t written = 0;
        for (const Matrix* right : {&b_, &c_}) {
            Matrix terms = terms_of_product(*right, i);
            for (std::size_t r = 0; r < terms.rows(); ++r) {
                terms(r, i) = m31::multiply(terms(r, i), half); // both sums counted x_i^2
                std::copy_n(&terms(r, 0), i + 1,
                            polynomials.data + written++ * polynomials.stride +
                                monomial_index(i, 0));
            }
        }
    }

private:
    /// If A = sum A_i x_i and R = sum R_i x_i, column j of the result is A_i R_j + A_j R_i.
    [[nodiscard]] Matrix terms_of_product(const Matrix& right, std::size_t i) const {
        const std::size_t s = size_.s;
        Matrix a_i(s, s);
        Matrix right_i_transposed(s, s);
        for (std::size_t r = 0; r < s; ++r) {
            for (std::size_t c = 0; c < s; ++c) {
                a_i(r, c) = a_(r * s + c, i);
                right_i_transposed(c, r) = right(r * s + c, i);
            }
        }
        Matrix terms(size_.n(), i + 1);
        const auto multiply_add = m31::kernels().multiply_add;
        for (std::size_t k = 0; k < s; ++k) {
            // Column k of every A_i R_j, then row k of every A_j R_i.
            multiply_add(terms.block(k, 0, s), a_i.block(), right.block(k, 0, s), {s, s, i + 1});
            multiply_add(terms.block(k * s), right_i_transposed.block(), a_.block(k * s),
                         {s, s, i + 1});
        }
        return terms;
    }

    Dimensions size_;
    const Matrix& a_;
    Matrix b_;
    Matrix c_;
};

/// Replaces the polynomials with their combinations under `mix`, in strips that fit the cache.
void mix_in_place(const Matrix& mix, m31::Block polynomials, std::size_t monomials) {
    constexpr std::size_t strip_columns = 4 * m31::widest_vector;
    const std::size_t m = mix.rows();
    const std::size_t strips = divide_rounding_up(monomials, strip_columns);
    parallel_for(strips, time_to_multiply(m * m * strip_columns), [&](std::size_t index) {
        const std::size_t first = index * strip_columns;
        const m31::Block target{polynomials.data + first, polynomials.stride};
        Matrix strip(m, std::min(strip_columns, monomials - first));
        for (std::size_t r = 0; r < m; ++r) {
            Element* const row = target.data + r * target.stride;
            std::copy_n(row, strip.columns(), &strip(r, 0));
            std::fill_n(row, m31::padded(strip.columns()), 0);
        }
        m31::kernels().multiply_add(target, mix.block(), strip.block(), {m, m, strip.columns()});
    });
}

/// Every x_i x_j of each row of `x`.
Matrix monomials_of(const Matrix& x) {
    Matrix monomials(x.rows(), monomial_index(x.columns(), 0));
    const auto scale = m31::kernels().scale;
    for (std::size_t r = 0; r < x.rows(); ++r) {
        // What one run writes past its end the next overwrites, and the last writes zeros there.
        for (std::size_t i = 0; i < x.columns(); ++i) {
            scale(&monomials(r, monomial_index(i, 0)), &x(r, 0), i + 1, x(r, i));
        }
    }
    return monomials;
}

} // namespace

Buffer compose_public_map(const SecretMaps& maps) {
    const Dimensions size = maps.size;
    Buffer key(size.public_key_bytes());
    const m31::Block polynomials{reinterpret_cast<Element*>(key.mutable_view().data()),
                                 size.stride()};
    const CentralMap central(maps);
    parallel_for(size.n(), time_to_multiply(size.m() * size.s * size.n()),
                 [&](std::size_t i) { central.write_terms(i, polynomials); });
    mix_in_place(inverse_of_secret(maps.s_inverse), polynomials, size.monomials());
    return key;
}

PublicMap::PublicMap(Dimensions size, ByteView key)
    : size_(size), coefficients_(reinterpret_cast<const Element*>(key.data())) {
    for (std::size_t r = 0; r < size.m(); ++r) {
        const Element* const words = polynomials_from(r).data;
        if (!m31::kernels().all_reduced(words, size.stride()) ||
            std::any_of(words + size.monomials(), words + size.stride(), std::identity())) {
            throw damaged("the public key holds a number that is out of range");
        }
    }
}

Matrix PublicMap::evaluate(const Matrix& x) const {
    constexpr std::size_t band = 32; // polynomials in one task
    const Matrix monomials = monomials_of(x);
    Matrix images(x.rows(), size_.m());
    const std::size_t bands = divide_rounding_up(size_.m(), band);
    parallel_for(bands, time_to_multiply(band * size_.monomials()), [&](std::size_t index) {
        const std::size_t first = index * band;
        m31::kernels().multiply_transposed(
            images.block(0, first), monomials.block(), polynomials_from(first),
            {x.rows(), size_.monomials(), std::min(band, size_.m() - first)});
    });
    return images;
}

} // namespace pkx::smes
