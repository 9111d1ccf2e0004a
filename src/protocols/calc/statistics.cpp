#include "protocols/calc/statistics.hpp"

#include <cmath>
#include <cstdint>

namespace pkx::calc {
namespace {

long bit_length(const mpz_class& a) {
    return static_cast<long>(mpz_sizeinbase(a.get_mpz_t(), 2));
}

/// The double nearest to the `degree`th root of `value`, which is not negative. GMP's own
/// conversion truncates, so this takes about 60 bits, and sets the lowest if any more are lost.
double nearest_root(mpq_class value, long degree) {
    const long shift = 60 - (bit_length(value.get_num()) - bit_length(value.get_den())) / degree;
    if (shift >= 0) {
        value <<= shift * degree;
    } else {
        value >>= -shift * degree;
    }
    mpz_class root(value);
    const bool exact = mpz_root(root.get_mpz_t(), root.get_mpz_t(), degree) != 0;
    const std::uint64_t bits = root.get_ui() | (exact && value.get_den() == 1 ? 0 : 1);
    return std::ldexp(static_cast<double>(bits), static_cast<int>(-shift));
}

Answer ratio(const mpq_class& above, const mpq_class& below = 1) {
    if (below == 0) return {};
    const mpq_class value = above / below;
    return {sgn(value) * nearest_root(abs(value), 1), value};
}

/// The root of the magnitude, with the sign kept.
Answer square_root(const Answer& square) {
    if (!square.exact) return {};
    const int sign = sgn(*square.exact);
    const mpq_class magnitude = abs(*square.exact);
    const mpq_class root(sqrt(magnitude.get_num()), sqrt(magnitude.get_den()));
    if (root.get_num() * root.get_num() == magnitude.get_num() &&
        root.get_den() * root.get_den() == magnitude.get_den()) {
        return ratio(root * sign);
    }
    return {sign * nearest_root(magnitude, 2), std::nullopt};
}

} // namespace

Answer answer_of(Statistic statistic, const Moments<mpq_class>& sums) {
    const auto& [n, x, y, xx, yy, xy] = sums;
    // Each is n^2 times a variance or a covariance.
    const mpq_class spread_x = n * xx - x * x;
    const mpq_class spread_y = n * yy - y * y;
    const mpq_class spread_xy = n * xy - x * y;
    switch (statistic) {
    case Statistic::count:
        return ratio(n);
    case Statistic::sum:
        return ratio(x);
    case Statistic::mean:
        return ratio(x, n);
    case Statistic::variance:
        return ratio(spread_x, n * n);
    case Statistic::stddev:
        return square_root(ratio(spread_x, n * n));
    case Statistic::sample_variance:
        return ratio(spread_x, n * (n - 1));
    case Statistic::sample_stddev:
        return square_root(ratio(spread_x, n * (n - 1)));
    case Statistic::covariance:
        return ratio(spread_xy, n * n);
    case Statistic::correlation:
        return square_root(ratio(spread_xy * abs(spread_xy), spread_x * spread_y));
    }
    return {};
}

} // namespace pkx::calc
