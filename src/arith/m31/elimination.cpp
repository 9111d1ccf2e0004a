#include "arith/m31/elimination.hpp"

namespace pkx::m31 {
namespace {

/// Pivots that share one field inversion.
constexpr std::size_t panel_pivots = 4;

/// Gauss-Jordan elimination that halves the pivots recursively, so that nearly all of its n^3 / 3
/// multiplications fall in matrix products, where reduction is lazy. Pivots are scaled to -1, which
/// makes every update an addition. A column is left stale once it has been eliminated.
class Elimination {
public:
    /// Eliminates the first `pivots` columns, leaving at most two rows without a pivot.
    static ct::Mask run(Matrix& matrix, std::size_t pivots) {
        static_assert(panel_pivots + 2 <= tallest_panel);
        Elimination elimination(matrix);
        elimination.eliminate(0, pivots, matrix.rows());
        return elimination.succeeded_;
    }

private:
    explicit Elimination(Matrix& matrix) : matrix_(matrix) {}

    /// Eliminates columns [first, last) from rows [first, end).
    void eliminate(std::size_t first, std::size_t last, std::size_t end) {
        const std::size_t panels = divide_rounding_up(last - first, panel_pivots);
        if (panels <= 1) return eliminate_panel(first, last, end);
        const std::size_t middle = first + panels / 2 * panel_pivots;
        eliminate(first, middle, middle + 1); // one more row, to repair the last pivot
        substitute(first, middle, middle + 1, end);
        eliminate(middle, last, end);
        substitute(middle, last, first, middle);
    }

    /// Adds to rows [begin, end) the multiples of pivot rows [first, last) that clear their
    /// columns.
    void substitute(std::size_t first, std::size_t last, std::size_t begin, std::size_t end) {
        if (begin == end) return;
        kernels_.multiply_add(matrix_.block(begin, last), matrix_.block(begin, first),
                              matrix_.block(first, last),
                              {end - begin, last - first, matrix_.columns() - last});
    }

    void eliminate_panel(std::size_t first, std::size_t last, std::size_t end) {
        const std::size_t columns = matrix_.columns() - first;
        for (std::size_t k = first; k < last; ++k) {
            kernels_.clear_column(matrix_.block(first, first), end - first, columns, k - first,
                                  static_cast<Element>(ct::is_zero(matrix_(k, k)).bits()));
        }
        // Montgomery's trick: the inverse of the pivots' product yields the inverse of each.
        std::array<Element, panel_pivots> before{};
        Element product = 1;
        for (std::size_t k = first; k < last; ++k) {
            before[k - first] = product;
            product = multiply(product, matrix_(k, k));
        }
        succeeded_ &= ~ct::is_zero(product);
        Element factor = invert(negate(product));
        for (std::size_t k = last; k-- > first;) {
            Element* const rest = &matrix_(k, last);
            kernels_.scale(rest, rest, matrix_.columns() - last,
                           multiply(factor, before[k - first]));
            factor = multiply(factor, matrix_(k, k));
        }
    }

    const Kernels& kernels_ = kernels();
    Matrix& matrix_;
    ct::Mask succeeded_ = ct::Mask::yes();
};

} // namespace

Solution solve(const Matrix& a, const Matrix& b) {
    Matrix both = join(a, b);
    const ct::Mask found = Elimination::run(both, a.rows());
    Matrix x(b.rows(), b.columns());
    for (std::size_t r = 0; r < x.rows(); ++r) {
        std::copy_n(&both(r, a.columns()), x.columns(), &x(r, 0));
    }
    return {std::move(x), found};
}

Solution inverse(const Matrix& a) {
    Matrix minus_identity(a.rows(), a.rows());
    for (std::size_t i = 0; i < a.rows(); ++i) minus_identity(i, i) = negate(1);
    return solve(a, minus_identity);
}

ct::Mask is_invertible(Matrix a) {
    return Elimination::run(a, a.rows());
}

Solution kernel_vector(Matrix a) {
    // Two unknowns stay free, because fixing the last at 1 would fail whenever it is really 0. The
    // 2 x 2 corner that remains must have rank one, and either nonzero row gives their ratio.
    const std::size_t i = a.rows() - 2;
    const std::size_t j = a.rows() - 1;
    ct::Mask found = Elimination::run(a, i);
    found &= ct::equal(multiply(a(i, i), a(j, j)), multiply(a(i, j), a(j, i)));
    const ct::Mask upper_is_zero = ct::is_zero(a(i, i) | a(i, j));

    Matrix vector(1, a.columns());
    vector(0, i) = upper_is_zero.select(a(j, j), a(i, j));
    vector(0, j) = negate(upper_is_zero.select(a(j, i), a(i, i)));
    found &= ~ct::is_zero(vector(0, i) | vector(0, j));
    for (std::size_t k = 0; k < i; ++k) {
        vector(0, k) = add(multiply(a(k, i), vector(0, i)), multiply(a(k, j), vector(0, j)));
    }
    return {std::move(vector), found};
}

} // namespace pkx::m31
