#include "protocols/calc/statistics.hpp"

namespace pkx::calc {
namespace {

Real ratio(const mpq_class& above, const mpq_class& below) {
    return below == 0 ? Real() : Real(above / below);
}

Real value_at(const Histogram& counts, const mpz_class& rank) {
    mpq_class passed;
    for (const auto& [value, count] : counts) {
        passed += count;
        if (rank < passed) return Real(value);
    }
    return {};
}

} // namespace

Real statistic_of(Statistic statistic, const Moments<mpq_class>& sums) {
    const auto& [n, x, y, xx, yy, xy] = sums;
    // Each is n^2 times a variance or a covariance.
    const mpq_class spread_x = n * xx - x * x;
    const mpq_class spread_y = n * yy - y * y;
    const mpq_class spread_xy = n * xy - x * y;
    switch (statistic) {
    case Statistic::count:
        return Real(n);
    case Statistic::sum:
        return Real(x);
    case Statistic::mean:
        return ratio(x, n);
    case Statistic::variance:
        return ratio(spread_x, n * n);
    case Statistic::stddev:
        return ratio(spread_x, n * n).square_root();
    case Statistic::sample_variance:
        return ratio(spread_x, n * (n - 1));
    case Statistic::sample_stddev:
        return ratio(spread_x, n * (n - 1)).square_root();
    case Statistic::covariance:
        return ratio(spread_xy, n * n);
    case Statistic::correlation:
        return Real(spread_xy) / Real(spread_x * spread_y).square_root();
    // The line predicts the first argument from the second, as in SQL and in spreadsheets.
    case Statistic::slope:
        return ratio(spread_xy, spread_y);
    case Statistic::intercept:
        return ratio(x * spread_y - y * spread_xy, n * spread_y);
    default:
        return {};
    }
}

Real quantile_of(const Histogram& counts, const mpq_class& fraction) {
    mpq_class rows;
    for (const auto& [value, count] : counts) rows += count;
    if (rows <= 0) return {};
    const mpq_class place = fraction * (rows - 1);
    const mpz_class rank(place);
    Real below = value_at(counts, rank);
    if (place == rank) return below;
    return below + Real(place - rank) * (value_at(counts, rank + 1) + -below);
}

Real result_of(const Formula& formula, std::span<const Real> measures) {
    using Kind = Term::Kind;
    std::vector<Real> stack;
    for (const Term& term : formula) {
        if (term.kind == Kind::number || term.kind == Kind::measure) {
            stack.push_back(term.kind == Kind::number ? Real(term.number) : measures[term.index]);
        } else if (term.kind == Kind::negate) {
            stack.back() = -stack.back();
        } else if (term.kind == Kind::power) {
            stack.back() = stack.back().power(term.index);
        } else if (term.kind == Kind::square_root) {
            stack.back() = stack.back().square_root();
        } else if (term.kind == Kind::magnitude) {
            stack.back() = stack.back().magnitude();
        } else {
            const Real b = std::move(stack.back());
            stack.pop_back();
            Real& a = stack.back();
            a = term.kind == Kind::add ? a + b : term.kind == Kind::multiply ? a * b : a / b;
        }
    }
    return stack.back();
}

} // namespace pkx::calc
