// A point is its encoding, and always a valid one. So a multiplication fails only where its result
// is the identity, whose encoding is the zeros that it then leaves.
#include "arith/ristretto/point.hpp"

#if !defined(PKX_DECAF)

#include <sodium.h>

namespace pkx::ristretto {
namespace {

std::uint8_t* encoding_in(Point& a) {
    return mutable_bytes_of(a.words).data();
}

const std::uint8_t* encoding_in(const Point& a) {
    return bytes_of(a.words).data();
}

} // namespace

const Point& identity() {
    static constexpr Point zeros{};
    return zeros;
}

const Point& generator() {
    static constexpr Point base{
        {0x714ebc6a0aaef2e2, 0x5f5100c561a984a8, 0x8ddd82a56a0be358, 0x762d8de04559a6b6}};
    return base;
}

Encoding encode(const Point& a) {
    return std::bit_cast<Encoding>(a);
}

std::optional<Point> decode(std::span<const std::uint8_t, 32> bytes) {
    if (crypto_core_ristretto255_is_valid_point(bytes.data()) != 1) return std::nullopt;
    Point result;
    copy_bytes(bytes, mutable_bytes_of(result.words));
    return result;
}

Point from_uniform_bytes(std::span<const std::uint8_t, 64> bytes) {
    Point result;
    crypto_core_ristretto255_from_hash(encoding_in(result), bytes.data());
    return result;
}

ct::Mask equal(const Point& a, const Point& b) {
    return ct::equal(bytes_of(a.words), bytes_of(b.words));
}

void add(Point& result, const Point& a, const Point& b) {
    crypto_core_ristretto255_add(encoding_in(result), encoding_in(a), encoding_in(b));
}

void subtract(Point& result, const Point& a, const Point& b) {
    crypto_core_ristretto255_sub(encoding_in(result), encoding_in(a), encoding_in(b));
}

void twice(Point& result, const Point& a) {
    add(result, a, a);
}

void negate(Point& result, const Point& a) {
    subtract(result, identity(), a);
}

Point multiple(const Point& a, const Scalar& factor) {
    Point result{};
    [[maybe_unused]] const int is_identity = crypto_scalarmult_ristretto255(
        encoding_in(result), bytes_of(factor.limbs()).data(), encoding_in(a));
    return result;
}

Point multiple_of_generator(const Scalar& factor) {
    Point result{};
    [[maybe_unused]] const int is_identity =
        crypto_scalarmult_ristretto255_base(encoding_in(result), bytes_of(factor.limbs()).data());
    return result;
}

// libsodium keeps a table for the generator alone.
MultipleTable::MultipleTable(const Point& point) : storage_{point} {}

Point MultipleTable::multiple(const Scalar& factor) const {
    return ristretto::multiple(storage_.front(), factor);
}

} // namespace pkx::ristretto

#endif
