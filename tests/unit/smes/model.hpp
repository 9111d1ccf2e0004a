// Linear algebra modulo p in the plainest way, sharing no arithmetic with the engine.
#pragma once

#include "arith/m31/matrix.hpp"
#include "support/test.hpp"

namespace pkx::test {

using m31::Element;
using m31::Matrix;
using m31::p;

inline Element naive_multiply(std::uint64_t a, std::uint64_t b) {
    return static_cast<Element>(a * b % p);
}

inline Matrix naive_product(const Matrix& a, const Matrix& b) {
    Matrix product(a.rows(), b.columns());
    for (std::size_t r = 0; r < a.rows(); ++r) {
        for (std::size_t c = 0; c < b.columns(); ++c) {
            std::uint64_t sum = 0;
            for (std::size_t k = 0; k < a.columns(); ++k) sum += naive_multiply(a(r, k), b(k, c));
            product(r, c) = static_cast<Element>(sum % p);
        }
    }
    return product;
}

/// The image of each row of `vectors`.
inline Matrix naive_apply(const Matrix& map, const Matrix& vectors) {
    return naive_product(vectors, transpose(map));
}

inline Matrix filled(std::size_t rows, std::size_t columns, Element value) {
    return Matrix::from_rows(std::vector(rows * columns, value), columns);
}

/// Row after row, in a form that assertions can compare and print.
inline std::vector<Element> flat(const Matrix& matrix) {
    std::vector<Element> elements;
    for (std::size_t r = 0; r < matrix.rows(); ++r) {
        elements.insert(elements.end(), matrix.row(r).begin(), matrix.row(r).end());
    }
    return elements;
}

inline Matrix random_of_rank(std::size_t side, std::size_t rank, Rng& rng) {
    const Matrix left = Matrix::random(side, rank, rng);
    return left * Matrix::random(rank, side, rng);
}

inline void on_every_backend(const std::function<void()>& check) {
    for (const Backend backend : available_backends()) {
        INFO(name_of(backend));
        const ScopedSettings scope(backend);
        check();
    }
}

} // namespace pkx::test
