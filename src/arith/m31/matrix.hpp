// Matrices modulo p. Their shapes are public and their elements may be secret.
#pragma once

#include "arith/m31/kernels.hpp"
#include "core/ct.hpp"

#include <memory>

namespace pkx::m31 {

/// `count` rounded up to whole vectors of every back end, which are also whole cache lines.
constexpr std::size_t padded(std::size_t count) {
    return divide_rounding_up(count, widest_vector) * widest_vector;
}

/// Stored by rows, each followed by enough zeros for a kernel to run over its end, and wiped after
/// use. Vectors are the rows of a matrix, so that several can share one pass over another.
class Matrix {
public:
    /// All zeros.
    Matrix(std::size_t rows, std::size_t columns);
    Matrix(const Matrix& other);
    Matrix(Matrix&& other) noexcept = default;
    ~Matrix();

    /// One draw for each row.
    [[nodiscard]] static Matrix random(std::size_t rows, std::size_t columns, Rng& rng);
    /// From rows x columns elements, row after row.
    [[nodiscard]] static Matrix from_rows(std::span<const Element> elements, std::size_t columns);

    [[nodiscard]] std::size_t rows() const { return rows_; }
    [[nodiscard]] std::size_t columns() const { return columns_; }

    Element& operator()(std::size_t r, std::size_t c) { return elements_[r * stride_ + c]; }
    const Element& operator()(std::size_t r, std::size_t c) const {
        return elements_[r * stride_ + c];
    }
    [[nodiscard]] std::span<Element> row(std::size_t r) { return {&(*this)(r, 0), columns_}; }
    [[nodiscard]] std::span<const Element> row(std::size_t r) const {
        return {&(*this)(r, 0), columns_};
    }

    /// What lies below and right of (r, c), taking every `step`th row.
    [[nodiscard]] Block block(std::size_t r = 0, std::size_t c = 0, std::size_t step = 1) {
        return {&(*this)(r, c), step * stride_};
    }
    [[nodiscard]] ConstBlock block(std::size_t r = 0, std::size_t c = 0,
                                   std::size_t step = 1) const {
        return {&(*this)(r, c), step * stride_};
    }

    /// The two have one shape.
    friend Matrix select(ct::Mask condition, const Matrix& if_set, const Matrix& if_clear);

private:
    struct Uninitialised {};
    Matrix(std::size_t rows, std::size_t columns, Uninitialised /*tag*/);

    [[nodiscard]] std::span<Element> all() const { return {elements_, rows_ * stride_}; }

    std::size_t rows_;
    std::size_t columns_;
    std::size_t stride_;
    // Aligned by hand: the aligned allocator would take a fifth of a small decryption's time.
    std::unique_ptr<Element[]> storage_;
    Element* elements_;
};

[[nodiscard]] Matrix operator*(const Matrix& a, const Matrix& b);
[[nodiscard]] Matrix operator*(Element factor, Matrix matrix);

/// The image under `map` of each row of `vectors`.
[[nodiscard]] Matrix apply(const Matrix& map, const Matrix& vectors);

/// `left` and `right` side by side.
[[nodiscard]] Matrix join(const Matrix& left, const Matrix& right);

/// The two have one shape.
[[nodiscard]] ct::Mask equal(const Matrix& a, const Matrix& b);

[[nodiscard]] Matrix transpose(const Matrix& matrix);

} // namespace pkx::m31
