#include "arith/tower/lattice.hpp"

#include <algorithm>

namespace pkx::tower {
namespace {

/// Lenstra, Lenstra and Lovasz's reduction without fractions. With b*_i the orthogonalised rows,
/// gram_[i] is the product of the first i squared lengths of those, and lambda_[i][j] is
/// gram_[j + 1] times the coefficient of b*_j in row i.
class Reduction {
public:
    explicit Reduction(Lattice& lattice)
        : basis_(lattice.basis), coordinates_(lattice.coordinates_of_l), rank_(basis_.size()),
          gram_(rank_ + 1, 1), lambda_(rank_, std::vector<mpz_class>(rank_)) {
        for (std::size_t k = 0; k < rank_; ++k) {
            for (std::size_t j = 0; j <= k; ++j) {
                mpz_class& u = j < k ? lambda_[k][j] : gram_[k + 1];
                u = 0;
                for (std::size_t i = 0; i < rank_; ++i) u += basis_[k][i] * basis_[j][i];
                for (std::size_t i = 0; i < j; ++i) {
                    cross(u, gram_[i + 1], u, lambda_[k][i], lambda_[j][i], gram_[i]);
                }
            }
        }
    }

    void run() {
        mpz_class swapped;
        for (std::size_t k = 1; k < rank_;) {
            shorten(k, k - 1);
            const mpz_class& lambda = lambda_[k][k - 1];
            swapped = (gram_[k + 1] * gram_[k - 1] + lambda * lambda) / gram_[k];
            if (8 * swapped < 7 * gram_[k]) {
                swap(k, swapped);
                k = std::max<std::size_t>(k - 1, 1);
            } else {
                for (std::size_t j = k - 1; j-- > 0;) shorten(k, j);
                ++k;
            }
        }
    }

private:
    static void subtract_product(mpz_class& from, const mpz_class& a, const mpz_class& b) {
        mpz_submul(from.get_mpz_t(), a.get_mpz_t(), b.get_mpz_t());
    }

    /// out = (ab - cd)/divisor, which is exact.
    void cross(mpz_class& out, const mpz_class& a, const mpz_class& b, const mpz_class& c,
               const mpz_class& d, const mpz_class& divisor) {
        scratch_ = a * b;
        subtract_product(scratch_, c, d);
        mpz_divexact(out.get_mpz_t(), scratch_.get_mpz_t(), divisor.get_mpz_t());
    }

    /// Takes from row k the nearest multiple of row j.
    void shorten(std::size_t k, std::size_t j) {
        mpz_class& times = scratch_;
        times = gram_[j + 1] >> 1;
        times += lambda_[k][j];
        mpz_fdiv_q(times.get_mpz_t(), times.get_mpz_t(), gram_[j + 1].get_mpz_t());
        if (times == 0) return;
        for (std::size_t i = 0; i < rank_; ++i) subtract_product(basis_[k][i], times, basis_[j][i]);
        for (std::size_t i = 0; i < j; ++i) subtract_product(lambda_[k][i], times, lambda_[j][i]);
        subtract_product(lambda_[k][j], times, gram_[j + 1]);
        mpz_addmul(coordinates_[j].get_mpz_t(), times.get_mpz_t(), coordinates_[k].get_mpz_t());
    }

    /// Exchanges rows k - 1 and k, after which gram_[k] is `swapped`.
    void swap(std::size_t k, const mpz_class& swapped) {
        basis_[k].swap(basis_[k - 1]);
        coordinates_[k].swap(coordinates_[k - 1]);
        for (std::size_t j = 0; j + 1 < k; ++j) lambda_[k][j].swap(lambda_[k - 1][j]);
        const mpz_class& lambda = lambda_[k][k - 1];
        const mpz_class minus_lambda = -lambda;
        for (std::size_t i = k + 1; i < rank_; ++i) {
            mpz_class& left = lambda_[i][k - 1];
            mpz_class& right = lambda_[i][k];
            cross(left, gram_[k + 1], left, lambda, right, gram_[k]);
            cross(right, swapped, right, minus_lambda, left, gram_[k + 1]);
            left.swap(right);
        }
        gram_[k] = swapped;
    }

    std::vector<std::vector<mpz_class>>& basis_;
    std::vector<mpz_class>& coordinates_;
    std::size_t rank_;
    std::vector<mpz_class> gram_;
    std::vector<std::vector<mpz_class>> lambda_;
    mpz_class scratch_;
};

} // namespace

Lattice reduced_lattice(const mpz_class& q, const mpz_class& l, std::size_t rank) {
    const std::vector<mpz_class> zero(rank);
    Lattice lattice{.basis = std::vector(rank, zero), .coordinates_of_l = zero};
    for (std::size_t i = 0; i + 1 < rank; ++i) {
        lattice.basis[i][i] = -(q % l);
        lattice.basis[i][i + 1] = 1;
    }
    lattice.basis.back().front() = l;
    lattice.coordinates_of_l.back() = 1;
    Reduction(lattice).run();
    return lattice;
}

mpz_class evaluate(const std::vector<mpz_class>& v, const mpz_class& q) {
    mpz_class sum = 0;
    for (auto term = v.rbegin(); term != v.rend(); ++term) sum = sum * q + *term;
    return sum;
}

std::vector<mpz_class> digits_of(mpz_class value, const mpz_class& q) {
    std::vector<mpz_class> digits;
    for (; value != 0; value /= q) digits.emplace_back(value % q);
    return digits;
}

} // namespace pkx::tower
