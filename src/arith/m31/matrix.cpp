#include "arith/m31/matrix.hpp"

#include <cassert>

namespace pkx::m31 {

Matrix::Matrix(std::size_t rows, std::size_t columns, Uninitialised /*tag*/)
    : rows_(rows), columns_(columns), stride_(padded(columns + widest_vector - 1)),
      storage_(new Element[rows * stride_ + widest_vector]), elements_(storage_.get()) {
    const std::size_t offset = reinterpret_cast<std::uintptr_t>(elements_) / sizeof(Element);
    elements_ += padded(offset) - offset;
}

Matrix::Matrix(std::size_t rows, std::size_t columns) : Matrix(rows, columns, Uninitialised{}) {
    std::fill_n(elements_, all().size(), 0U);
}

Matrix::Matrix(const Matrix& other) : Matrix(other.rows_, other.columns_, Uninitialised{}) {
    std::copy_n(other.elements_, all().size(), elements_);
}

Matrix::~Matrix() {
    const std::span elements = all();
    if (storage_) wipe(mutable_bytes_of(elements));
}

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
    Matrix chosen(if_set.rows_, if_set.columns_, Matrix::Uninitialised{});
    kernels().select(chosen.elements_, if_set.elements_, if_clear.elements_, chosen.all().size(),
                     static_cast<Element>(condition.bits()));
    return chosen;
}

ct::Mask equal(const Matrix& a, const Matrix& b) {
    assert(a.rows() == b.rows() && a.columns() == b.columns());
    Element difference = 0;
    for (std::size_t r = 0; r < a.rows(); ++r) {
        for (std::size_t c = 0; c < a.columns(); ++c) difference |= a(r, c) ^ b(r, c);
    }
    return ct::is_zero(difference);
}

Matrix transpose(const Matrix& matrix) {
    Matrix result(matrix.columns(), matrix.rows());
    for (std::size_t r = 0; r < matrix.rows(); ++r) {
        for (std::size_t c = 0; c < matrix.columns(); ++c) result(c, r) = matrix(r, c);
    }
    return result;
}

} // namespace pkx::m31
