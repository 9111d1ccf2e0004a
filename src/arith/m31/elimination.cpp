#include "arith/m31/elimination.hpp"

namespace pkx::m31 {
namespace {

/// The most pivots that share one field inversion.
constexpr std::size_t panel_pivots = 7;
static_assert(panel_pivots < tallest_panel);

/// Gauss-Jordan elimination that halves the pivots recursively, so that most of its n^3 / 3
/// multiplications fall in matrix products, where reduction is lazy. Pivots are scaled to -1, which
/// makes every update an addition. A column is left stale once it has been eliminated.
class Elimination {
public:
    explicit Elimination(Matrix& matrix) : matrix_(matrix) {}

    /// Eliminates columns [first, last) from rows [first, end).
    void eliminate(std::size_t first, std::size_t last, std::size_t end) {
        const std::size_t block_end = std::min(last + 1, end); // a row to repair the last pivot
        if (last - first <= panel_pivots) {
            eliminate_panel(first, last, block_end);
        } else {
            // Products are quickest in fours, both of rows and of terms.
            const std::size_t middle = first + (last - first + 2) / 8 * 4;
            eliminate(first, middle, block_end);
            eliminate(middle, last, block_end);
            substitute(middle, last, first, middle);
        }
        substitute(first, last, block_end, end);
    }

    [[nodiscard]] ct::Mask succeeded() const { return succeeded_; }

private:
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

ct::Mask eliminate_all(Matrix& matrix) {
    Elimination elimination(matrix);
    elimination.eliminate(0, matrix.rows(), matrix.rows());
    return elimination.succeeded();
}

/// Writes a solution of the last two equations, which must have rank one, into the end of `vector`.
ct::Mask solve_corner(const Matrix& a, Matrix& vector) {
    const std::size_t i = a.rows() - 2;
    const std::size_t j = a.rows() - 1;
    const ct::Mask upper_is_zero = ct::is_zero(a(i, i) | a(i, j));
    vector(0, i) = upper_is_zero.select(a(j, j), a(i, j));
    vector(0, j) = negate(upper_is_zero.select(a(j, i), a(i, i)));
    return ct::equal(multiply(a(i, i), a(j, j)), multiply(a(i, j), a(j, i))) &
           ~ct::is_zero(vector(0, i) | vector(0, j));
}

} // namespace

Solution solve(const Matrix& a, const Matrix& b) {
    Matrix both = join(a, b);
    const ct::Mask found = eliminate_all(both);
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
    return eliminate_all(a);
}

Solution kernel_vector(Matrix a) {
    // Two unknowns stay free, because fixing the last at 1 would fail whenever it is really 0.
    const std::size_t n = a.rows();
    const std::size_t pivots = n - 2;
    // Blocks are counted from the right, so that what remains after each fills whole vectors.
    const std::size_t blocks = std::max<std::size_t>(n / widest_vector, 1);
    const auto edge = [&](std::size_t block) {
        return block == 0 ? 0 : std::min(n - (blocks - block) * widest_vector, pivots);
    };
    Elimination elimination(a);
    for (std::size_t block = 0; block < blocks; ++block) {
        elimination.eliminate(edge(block), edge(block + 1), n);
    }

    Matrix vector(1, n);
    const ct::Mask found = elimination.succeeded() & solve_corner(a, vector);
    for (std::size_t block = blocks; block-- > 0;) {
        const std::size_t first = edge(block);
        const std::size_t last = edge(block + 1);
        kernels().multiply_transposed(vector.block(0, first), vector.block(0, last),
                                      a.block(first, last), {1, n - last, last - first});
    }
    return {std::move(vector), found};
}

} // namespace pkx::m31
