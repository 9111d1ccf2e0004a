#include "arith/m31/elimination.hpp"
#include "model.hpp"

namespace pkx::test {
namespace {

std::vector<Element> edge_and_random_elements() {
    std::vector<Element> elements(40);
    Rng rng = seeded(1);
    m31::fill_random(elements, rng);
    elements.insert(elements.end(), {0, 1, 2, 1U << 30, (1U << 30) - 1, 65535, p - 2, p - 1});
    return elements;
}

/// Makes the leading minor of order k + 1 vanish as seen from `row`, so that pivot k is zero there.
void zero_pivot(Matrix& matrix, std::size_t row, std::size_t k) {
    for (std::size_t c = 0; c <= k; ++c) matrix(row, c) = k == 0 ? 0 : matrix(0, c);
}

void check_inverse(const Matrix& a) {
    const m31::Solution inverse = m31::inverse(a);
    REQUIRE(ct::declassify(inverse.found));
    Rng rng = seeded(2);
    const Matrix probe = Matrix::random(1, a.rows(), rng);
    CHECK(flat(naive_product(naive_product(probe, a), inverse.value)) == flat(probe));
}

/// Rewrites one column so that `vector` is in the kernel.
void plant_kernel(Matrix& matrix, Matrix& vector, std::size_t column) {
    vector(0, column) = 0;
    const Matrix rest = naive_apply(matrix, vector);
    for (std::size_t r = 0; r < matrix.rows(); ++r) matrix(r, column) = rest(0, r);
    vector(0, column) = p - 1;
}

void check_kernel(const Matrix& a) {
    const m31::Solution kernel = m31::kernel_vector(a);
    REQUIRE(ct::declassify(kernel.found));
    const std::vector<Element> zeros(a.rows());
    CHECK(flat(kernel.value) != zeros);
    CHECK(flat(naive_apply(a, kernel.value)) == zeros);
}

} // namespace

TEST_CASE("field operations agree with the remainder operator") {
    const std::vector<Element> elements = edge_and_random_elements();
    for (const Element a : elements) {
        CHECK(m31::negate(a) == (p - a) % p);
        CHECK(naive_multiply(a, m31::invert(a)) == (a == 0 ? 0U : 1U));
        for (const Element b : elements) {
            CHECK(m31::add(a, b) == (a + b) % p);
            CHECK(m31::multiply(a, b) == naive_multiply(a, b));
            const Element root = m31::sqrt_ratio(naive_multiply(naive_multiply(a, a), b), b);
            CHECK((b == 0 ? root == 0 : root == a || root == p - a));
        }
    }
}

TEST_CASE("products agree with the model at every edge of a tile, also on maximal elements") {
    Rng rng = seeded(3);
    for (const std::size_t rows : {1, 2, 3, 4, 7}) {
        for (const std::size_t depth : {1, 3, 4, 5, 16, 17, 32, 33, 81}) {
            for (const std::size_t columns : {1, 8, 15, 16, 17}) {
                CAPTURE(rows, depth, columns);
                const auto check = [](const Matrix& a, const Matrix& b) {
                    const std::vector<Element> expected = flat(naive_product(a, b));
                    on_every_backend([&] {
                        CHECK(flat(a * b) == expected);
                        CHECK(flat(apply(transpose(b), a)) == expected);
                    });
                };
                check(Matrix::random(rows, depth, rng), Matrix::random(depth, columns, rng));
                check(filled(rows, depth, p - 1), filled(depth, columns, p - 1));
            }
        }
    }
}

TEST_CASE("sums that are multiples of p come out as zero") {
    on_every_backend([] {
        const Matrix a = join(filled(1, 20, p - 1), filled(1, 20, 1));
        CHECK(flat(a * filled(40, 17, p - 1)) == std::vector<Element>(17));
        CHECK(flat(apply(filled(17, 40, p - 1), a)) == std::vector<Element>(17));

        Matrix sum = filled(1, 17, p - 1);
        m31::kernels().add(sum.block().data, filled(1, 17, 1).block().data, 17);
        CHECK(flat(sum) == std::vector<Element>(17));
    });
}

TEST_CASE("a word of p or more is noticed in every lane") {
    on_every_backend([] {
        std::vector<Element> words(32, p - 1);
        CHECK(m31::kernels().all_reduced(words.data(), words.size()));
        for (Element& word : words) {
            for (const Element bad : {p, p + 1, UINT32_MAX}) {
                word = bad;
                CHECK_FALSE(m31::kernels().all_reduced(words.data(), words.size()));
            }
            word = p - 1;
        }
    });
}

TEST_CASE("matrices of every small size are inverted, and singular ones are refused") {
    on_every_backend([] {
        Rng rng = seeded(4);
        for (std::size_t n = 3; n <= 50; ++n) {
            CAPTURE(n);
            check_inverse(Matrix::random(n, n, rng));
            Matrix nearly_maximal = filled(n, n, p - 1);
            for (std::size_t i = 0; i < n; ++i) nearly_maximal(i, i) = p - 2;
            check_inverse(nearly_maximal);

            const Matrix singular = random_of_rank(n, n - 1, rng);
            CHECK_FALSE(ct::declassify(m31::is_invertible(singular)));
            CHECK_FALSE(ct::declassify(m31::inverse(singular).found));
            check_kernel(singular);
        }
    });
}

TEST_CASE("a zero pivot is repaired wherever it falls") {
    constexpr std::size_t n = 49;
    on_every_backend([] {
        Rng rng = seeded(5);
        for (std::size_t k = 0; k + 1 < n; ++k) {
            CAPTURE(k);
            Matrix a = Matrix::random(n, n, rng);
            zero_pivot(a, k, k);
            check_inverse(a);

            Matrix vector = Matrix::random(1, n, rng);
            plant_kernel(a, vector, n - 1);
            check_kernel(a);
        }
    });
}

TEST_CASE("a pivot that the next row cannot repair is reported, never miscalculated") {
    Rng rng = seeded(6);
    for (std::size_t k = 0; k < 20; ++k) {
        Matrix a = Matrix::random(25, 25, rng);
        zero_pivot(a, k, k);
        zero_pivot(a, k + 1, k);
        CHECK_FALSE(ct::declassify(m31::inverse(a).found));
    }
}

TEST_CASE("a kernel is found whichever entry is zero, and only if its dimension is one") {
    constexpr std::size_t n = 36;
    Rng rng = seeded(7);
    for (std::size_t zero = 0; zero < n; ++zero) {
        Matrix a = Matrix::random(n, n, rng);
        Matrix vector = Matrix::random(1, n, rng);
        vector(0, zero) = 0;
        plant_kernel(a, vector, (zero + 1) % n);
        check_kernel(a);
    }
    for (const std::size_t repeated : {n - 2, n - 1}) {
        Matrix a = Matrix::random(n, n, rng);
        zero_pivot(a, repeated, n - 1);
        check_kernel(a);
    }
    CHECK_FALSE(ct::declassify(m31::kernel_vector(Matrix::random(n, n, rng)).found));
    CHECK_FALSE(ct::declassify(m31::kernel_vector(random_of_rank(n, n - 2, rng)).found));
}

} // namespace pkx::test
