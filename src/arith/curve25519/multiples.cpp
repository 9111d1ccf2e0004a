// The formulas are those of Hisil, Wong, Carter and Dawson, "Twisted Edwards Curves Revisited". On
// this curve they hold for all points.
#include "arith/curve25519/multiples.hpp"

#include "arith/buckets.hpp"
#include "arith/curve25519/field.hpp"

#include <cstring>

namespace pkx::curve25519 {
namespace {

constexpr std::size_t fixed_window = 5;
/// The multiples 1 to 16.
constexpr std::size_t row_entries = std::size_t{1} << (fixed_window - 1);
constexpr std::size_t most_factor_bits = 253;
constexpr std::size_t least_terms_for_buckets = 48;

/// Any point, as an addition takes it: y + x, y - x, 2dt and 2z.
struct Addend {
    Bounded<3> sum;
    Bounded<3> difference;
    Bounded<2> product;
    Bounded<2> twice_z;
};

Addend addend_of(const Point& a) {
    return {widen<3>(a.y + a.x), a.y - a.x, widen<2>(a.t * (curve_d + curve_d)), a.z + a.z};
}

[[gnu::always_inline]] inline void add_parts(Point& to, const Bounded<3>& sum,
                                             const Bounded<3>& difference,
                                             const Bounded<2>& product, const Bounded<2>& d) {
    const Residue a = (to.y - to.x) * difference;
    const Residue b = (to.y + to.x) * sum;
    const Residue c = to.t * product;
    const auto e = b - a;
    const auto f = d - c;
    const auto g = d + c;
    const auto h = b + a;
    to = {e * f, g * h, f * g, e * h};
}

[[gnu::noinline]] void add_to(Point& to, const Addend& b) {
    add_parts(to, b.sum, b.difference, b.product, widen<2>(to.z * b.twice_z));
}

[[gnu::noinline]] void add_to(Point& to, const AffineAddend& b) {
    add_parts(to, b.sum, b.difference, b.product, to.z + to.z);
}

[[gnu::noinline]] void double_times(Point& point, std::size_t times) {
    while (times-- > 0) {
        const Residue a = square(point.x);
        const Residue b = square(point.y);
        const Residue zz = square(point.z);
        const auto h = a + b;
        const auto e = h - square(point.x + point.y);
        const auto g = a - b;
        const auto f = zz + zz + g;
        point.x = e * f;
        point.y = g * h;
        point.z = f * g;
        if (times == 0) point.t = e * h; // a doubling does not read it
    }
}

/// For an addend as it was made, whose product is then still a Residue.
template <class Entry>
void negate_addend_if(ct::Mask condition, Entry& entry) {
    const Bounded<3> sum = entry.sum;
    entry.sum = select(condition, entry.difference, sum);
    entry.difference = select(condition, sum, entry.difference);
    entry.product = select(condition, -std::bit_cast<Residue>(entry.product), entry.product);
}

/// Adds digit times the point whose row this is. It reads the whole row.
template <class Entry>
void add_from_row(Point& to, const Entry* row, SignedDigit digit) {
    using Lanes [[gnu::vector_size(16)]] = std::uint64_t;
    constexpr std::size_t vectors = sizeof(Entry) / sizeof(Lanes);
    static_assert(sizeof(Entry) % sizeof(Lanes) == 0);
    Lanes chosen[vectors]{};
    for (std::size_t i = 0; i < row_entries; ++i) {
        const std::uint64_t mask = ct::equal(i + 1, digit.magnitude).bits();
#pragma GCC unroll 10
        for (std::size_t j = 0; j < vectors; ++j) {
            Lanes lanes;
            std::memcpy(&lanes, reinterpret_cast<const char*>(row + i) + j * sizeof lanes,
                        sizeof lanes);
            chosen[j] |= lanes & mask;
        }
    }
    auto entry = std::bit_cast<Entry>(chosen);
    const std::uint64_t is_identity = ct::is_zero(digit.magnitude).bits() & 1;
    entry.sum.v[0] |= is_identity;
    entry.difference.v[0] |= is_identity;
    if constexpr (std::same_as<Entry, Addend>) entry.twice_z.v[0] |= 2 * is_identity;
    negate_addend_if(digit.is_negative, entry);
    add_to(to, entry);
}

/// Calls take(the multiple) for 1 to row_entries.
template <class Take>
void for_each_in_row(Point point, const Take& take) {
    const Addend step = addend_of(point);
    take(point);
    for (std::size_t i = 1; i < row_entries; ++i) {
        add_to(point, step);
        take(point);
    }
}

/// With one inversion for all, by Montgomery's trick.
template <class PointAt>
SecretVector<AffineAddend> affine_addends(std::size_t count, const PointAt& point_at) {
    SecretVector<AffineAddend> addends(count);
    Residue running = one;
    for (std::size_t i = 0; i < count; ++i) {
        addends[i].product = widen<2>(running); // of the z before it, for now
        running = running * point_at(i).z;
    }
    running = invert(running);
    for (std::size_t i = count; i-- > 0;) {
        const Point& point = point_at(i);
        const Residue inverse = running * addends[i].product;
        running = running * point.z;
        const Residue x = point.x * inverse;
        const Residue y = point.y * inverse;
        addends[i] = {widen<3>(y + x), y - x, widen<2>(x * y * (curve_d + curve_d))};
    }
    return addends;
}

struct BucketArithmetic {
    using Sum = Point;

    [[nodiscard]] static Point identity() { return {}; }
    void add_term(Point& to, std::size_t term, bool is_negative) const {
        AffineAddend addend = addends[term];
        negate_addend_if(ct::Mask::from_bit(is_negative ? 1 : 0), addend); // never mispredicted
        add_to(to, addend);
    }
    static void add(Point& to, const Point& other) { add_to(to, addend_of(other)); }
    static void shift(Point& point, std::size_t bits) { double_times(point, bits); }

    SecretVector<AffineAddend> addends;
};

} // namespace

Point add(const Point& a, const Point& b) {
    Point result = a;
    add_to(result, addend_of(b));
    return result;
}

Point negate(const Point& a) {
    return {carry(-a.x), a.y, a.z, carry(-a.t)};
}

Point select(ct::Mask condition, const Point& if_set, const Point& if_clear) {
    return {select(condition, if_set.x, if_clear.x), select(condition, if_set.y, if_clear.y),
            select(condition, if_set.z, if_clear.z), select(condition, if_set.t, if_clear.t)};
}

Point sum(std::span<const Multiple> terms) {
    SecretVector<Addend> rows;
    rows.reserve(terms.size() * row_entries);
    std::size_t windows = 0;
    for (const Multiple& term : terms) {
        for_each_in_row(term.point, [&](const Point& point) { rows.push_back(addend_of(point)); });
        windows = std::max(windows, window_count(term.factor.bits(), fixed_window));
    }
    Point result;
    for (std::size_t window = windows; window-- > 0;) {
        for (std::size_t i = 0; i < terms.size(); ++i) {
            const Scalar& factor = terms[i].factor;
            if (window >= window_count(factor.bits(), fixed_window)) continue;
            add_from_row(result, &rows[i * row_entries], digit_of(factor, window, fixed_window));
        }
        if (window != 0) double_times(result, fixed_window);
    }
    return result;
}

Point sum_vartime(std::span<const Multiple> terms) {
    if (terms.size() < least_terms_for_buckets) return sum(terms);
    const auto point_at = [&](std::size_t i) -> const Point& { return terms[i].point; };
    return bucket_sum_vartime(BucketArithmetic{affine_addends(terms.size(), point_at)},
                              terms.size(),
                              [&](std::size_t i) -> const Scalar& { return terms[i].factor; });
}

MultipleTable::MultipleTable(const Point& point) {
    SecretVector<Point> points;
    points.reserve(window_count(most_factor_bits, fixed_window) * row_entries);
    Point unit = point;
    for (std::size_t row = 0; row < window_count(most_factor_bits, fixed_window); ++row) {
        for_each_in_row(unit, [&](const Point& multiple) { points.push_back(multiple); });
        unit = points.back();
        double_times(unit, 1);
    }
    entries_ =
        affine_addends(points.size(), [&](std::size_t i) -> const Point& { return points[i]; });
}

Point MultipleTable::multiple(const Scalar& factor) const {
    Point result;
    for (std::size_t row = 0; row < window_count(factor.bits(), fixed_window); ++row) {
        add_from_row(result, &entries_[row * row_entries], digit_of(factor, row, fixed_window));
    }
    return result;
}

} // namespace pkx::curve25519
