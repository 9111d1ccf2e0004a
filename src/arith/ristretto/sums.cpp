#include "arith/ristretto/sums.hpp"

#include "arith/buckets.hpp"

#include <cstring>

namespace pkx::ristretto {
namespace {

constexpr std::size_t fixed_window = 5;
/// The multiples 0 to 16.
constexpr std::size_t row_entries = (std::size_t{1} << (fixed_window - 1)) + 1;
constexpr std::size_t least_terms_for_buckets = 48;

/// It reads every entry.
template <std::size_t Count>
void look_up(Point& result, const Point* entries, std::uint64_t index) {
    using Lanes [[gnu::vector_size(16)]] = std::uint64_t;
    // As many at a time as stay in registers.
    constexpr std::size_t together = std::min<std::size_t>(8, sizeof(Point) / sizeof(Lanes));
    Lanes masks[Count];
    for (std::size_t i = 0; i < Count; ++i) masks[i] = Lanes{} + ct::equal(i, index).bits();
    for (std::size_t first = 0; first < std::size(result.words); first += 2 * together) {
        Lanes chosen[together]{};
        for (std::size_t i = 0; i < Count; ++i) {
#pragma GCC unroll 8
            for (std::size_t j = 0; j < together; ++j) {
                Lanes lanes;
                std::memcpy(&lanes, &entries[i].words[first + 2 * j], sizeof lanes);
                chosen[j] |= lanes & masks[i];
            }
        }
        std::memcpy(&result.words[first], chosen, sizeof chosen);
    }
}

/// Adds digit times the point whose row this is.
void add_from_row(Point& to, const Point* row, SignedDigit digit) {
    Point signs[2];
    Point chosen;
    look_up<row_entries>(signs[0], row, digit.magnitude);
    negate(signs[1], signs[0]);
    look_up<2>(chosen, signs, digit.is_negative.bits() & 1);
    add(to, to, chosen);
}

void fill_row(Point* row, const Point& point) {
    row[0] = identity();
    row[1] = point;
    for (std::size_t i = 2; i < row_entries; ++i) {
        i % 2 == 0 ? twice(row[i], row[i / 2]) : add(row[i], row[i - 1], point);
    }
}

struct PointBuckets {
    using Sum = Point;

    [[nodiscard]] static const Point& identity() { return ristretto::identity(); }
    static void expect_term(const Point& to, std::size_t /*term*/) {
        prefetch(bytes_of(std::span(to.words)));
    }
    void add_term(Point& to, std::size_t term, bool is_negative) const {
        (is_negative ? subtract : ristretto::add)(to, to, terms[term].point);
    }
    static void add(Point& to, const Point& other) { ristretto::add(to, to, other); }
    static void shift(Point& point, std::size_t bits) {
        for (std::size_t i = 0; i < bits; ++i) twice(point, point);
    }

    std::span<const Multiple> terms;
};

Point sum_one_by_one(std::span<const Multiple> terms) {
    Point result = terms.empty() ? identity() : multiple(terms[0].point, terms[0].factor);
    for (std::size_t i = 1; i < terms.size(); ++i) {
        add(result, result, multiple(terms[i].point, terms[i].factor));
    }
    return result;
}

} // namespace

Point select(ct::Mask condition, const Point& if_set, const Point& if_clear) {
    const Point both[]{if_clear, if_set};
    Point result;
    look_up<2>(result, both, condition.bits() & 1);
    return result;
}

Point sum(std::span<const Multiple> terms) {
    if (!is_kept_decoded || terms.size() < 2) return sum_one_by_one(terms);
    SecretVector<Point> rows(terms.size() * row_entries); // large enough to be aligned
    std::size_t windows = 0;
    for (std::size_t i = 0; i < terms.size(); ++i) {
        fill_row(&rows[i * row_entries], terms[i].point);
        windows = std::max(windows, window_count(terms[i].factor.bits(), fixed_window));
    }
    Point result = identity();
    for (std::size_t window = windows; window-- > 0;) {
        for (std::size_t i = 0; i < terms.size(); ++i) {
            const Scalar& factor = terms[i].factor;
            if (window >= window_count(factor.bits(), fixed_window)) continue;
            add_from_row(result, &rows[i * row_entries], digit_of(factor, window, fixed_window));
        }
        if (window != 0) PointBuckets::shift(result, fixed_window);
    }
    return result;
}

Point sum_vartime(std::span<const Multiple> terms) {
    if (!is_kept_decoded || terms.size() < least_terms_for_buckets) return sum(terms);
    return bucket_sum_vartime(PointBuckets{terms}, terms.size(),
                              [&](std::size_t i) -> const Scalar& { return terms[i].factor; });
}

} // namespace pkx::ristretto
