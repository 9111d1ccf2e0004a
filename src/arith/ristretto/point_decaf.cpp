#include "arith/ristretto/point.hpp"

#if defined(PKX_DECAF)

#include <decaf/point_255.h>

namespace pkx::ristretto {
namespace {

static_assert(sizeof(decaf_255_point_s) == sizeof(Point) &&
              alignof(decaf_255_point_s) <= alignof(Point));

decaf_255_point_s* native(Point& a) {
    return reinterpret_cast<decaf_255_point_s*>(&a);
}

const decaf_255_point_s* native(const Point& a) {
    return reinterpret_cast<const decaf_255_point_s*>(&a);
}

class DecafScalar {
public:
    explicit DecafScalar(const Scalar& value) {
        // A Scalar is always reduced.
        [[maybe_unused]] const decaf_error_t is_reduced =
            decaf_255_scalar_decode(&value_, bytes_of(value.limbs()).data());
    }
    DecafScalar(const DecafScalar&) = delete;
    ~DecafScalar() { decaf_255_scalar_destroy(&value_); }

    [[nodiscard]] const decaf_255_scalar_s* get() const { return &value_; }

private:
    decaf_255_scalar_s value_{};
};

Point tabled_multiple(const decaf_255_precomputed_s* table, const Scalar& factor) {
    Point result;
    decaf_255_precomputed_scalarmul(native(result), table, DecafScalar(factor).get());
    return result;
}

} // namespace

const Point& identity() {
    static const auto point = std::bit_cast<Point>(*decaf_255_point_identity);
    return point;
}

const Point& generator() {
    static const auto point = std::bit_cast<Point>(*decaf_255_point_base);
    return point;
}

Encoding encode(const Point& a) {
    Encoding bytes;
    decaf_255_point_encode(bytes.data(), native(a));
    return bytes;
}

std::optional<Point> decode(std::span<const std::uint8_t, 32> bytes) {
    Point result;
    if (decaf_255_point_decode(native(result), bytes.data(), DECAF_TRUE) != DECAF_SUCCESS) {
        return std::nullopt;
    }
    return result;
}

Point from_uniform_bytes(std::span<const std::uint8_t, 64> bytes) {
    Point result;
    decaf_255_point_from_hash_uniform(native(result), bytes.data());
    return result;
}

ct::Mask equal(const Point& a, const Point& b) {
    return ct::Mask::from_bit(decaf_255_point_eq(native(a), native(b)) & 1);
}

void add(Point& result, const Point& a, const Point& b) {
    decaf_255_point_add(native(result), native(a), native(b));
}

void subtract(Point& result, const Point& a, const Point& b) {
    decaf_255_point_sub(native(result), native(a), native(b));
}

void twice(Point& result, const Point& a) {
    decaf_255_point_double(native(result), native(a));
}

void negate(Point& result, const Point& a) {
    decaf_255_point_negate(native(result), native(a));
}

Point multiple(const Point& a, const Scalar& factor) {
    Point result;
    decaf_255_point_scalarmul(native(result), native(a), DecafScalar(factor).get());
    return result;
}

Point multiple_of_generator(const Scalar& factor) {
    return tabled_multiple(decaf_255_precomputed_base, factor);
}

MultipleTable::MultipleTable(const Point& point)
    : storage_(divide_rounding_up(decaf_255_sizeof_precomputed_s, sizeof(Point))) {
    decaf_255_precompute(reinterpret_cast<decaf_255_precomputed_s*>(storage_.data()),
                         native(point));
}

Point MultipleTable::multiple(const Scalar& factor) const {
    return tabled_multiple(reinterpret_cast<const decaf_255_precomputed_s*>(storage_.data()),
                           factor);
}

} // namespace pkx::ristretto

#endif
