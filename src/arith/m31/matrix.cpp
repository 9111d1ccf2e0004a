#include "arith/m31/matrix.hpp"

#include <cassert>

namespace pkx::m31 {

Matrix Matrix::random(std::size_t rows, std::size_t columns, Rng& rng) {
    Matrix matrix(rows, columns);
    for (std::size_t r = 0; r < rows; ++r) fill_random(matrix.row(r), rng);
    return matrix;
}

Matrix Matrix::from_rows(std::span<const Element> elements, std::size_t columns) {
    Matrix matrix(elements.size() / columns, columns);
    for (std::size_t r = 0; r < matrix.rows(); ++r) {
        std::copy_n(&elements[r * columns], columns, &matrix(r, 0));
    }
    return matrix;
}

Matrix operator*(const Matrix& a, const Matrix& b) {
    assert(a.columns() == b.rows());
    Matrix product(a.rows(), b.columns());
    kernels().multiply_add(product.block(), a.block(), b.block(),
                           {a.rows(), a.columns(), b.columns()});
    return product;
}

Matrix operator*(Element factor, Matrix matrix) {
    const Block all = matrix.block();
    kernels().scale(all.data, all.data, matrix.rows() * all.stride, factor);
    return matrix;
}

Matrix apply(const Matrix& map, const Matrix& vectors) {
    assert(map.columns() == vectors.columns());
    Matrix images(vectors.rows(), map.rows());
    kernels().multiply_transposed(images.block(), vectors.block(), map.block(),
                                  {vectors.rows(), map.columns(), map.rows()});
    return images;
}

Matrix join(const Matrix& left, const Matrix& right) {
    assert(left.rows() == right.rows());
    Matrix both(left.rows(), left.columns() + right.columns());
    for (std::size_t r = 0; r < both.rows(); ++r) {
        std::copy_n(&left(r, 0), left.columns(), &both(r, 0));
        std::copy_n(&right(r, 0), right.columns(), &both(r, left.columns()));
    }
    return both;
}

Matrix select(ct::Mask condition, const Matrix& if_set, const Matrix& if_clear) {
    assert(if_set.rows() == if_clear.rows() && if_set.columns() == if_clear.columns());
    Matrix chosen(if_set.rows(), if_set.columns());
    const Block all = chosen.block();
    kernels().select(all.data, if_set.block().data, if_clear.block().data,
                     chosen.rows() * all.stride, static_cast<Element>(condition.bits()));
    return chosen;
}

} // namespace pkx::m31
