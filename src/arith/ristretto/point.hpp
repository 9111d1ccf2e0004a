// The elements of ristretto255 (RFC 9496), from a library: libdecaf where CMake finds it, and
// otherwise libsodium. Both give the same bytes. Notation is additive, and all is constant-time.
#pragma once

#include "arith/scalar.hpp"

namespace pkx::ristretto {

#if defined(PKX_DECAF)
constexpr bool is_kept_decoded = true;
#else
/// libsodium decodes and encodes for each addition, at 70 times the addition's own cost.
constexpr bool is_kept_decoded = false;
#endif

/// The library's own form. It is no element until assigned.
struct alignas(is_kept_decoded ? 32 : 16) Point {
    std::uint64_t words[is_kept_decoded ? 32 : 4];
};

using Encoding = std::array<std::uint8_t, 32>;

[[nodiscard]] const Point& identity();
[[nodiscard]] const Point& generator();

[[nodiscard]] Encoding encode(const Point& a);
/// Empty unless canonical. The bytes are public.
[[nodiscard]] std::optional<Point> decode(std::span<const std::uint8_t, 32> bytes);
/// The bytes are public.
[[nodiscard]] Point from_uniform_bytes(std::span<const std::uint8_t, 64> bytes);
[[nodiscard]] ct::Mask equal(const Point& a, const Point& b);

// The result may be an operand.
void add(Point& result, const Point& a, const Point& b);
void subtract(Point& result, const Point& a, const Point& b);
void twice(Point& result, const Point& a);
void negate(Point& result, const Point& a);

[[nodiscard]] Point multiple(const Point& a, const Scalar& factor);
[[nodiscard]] Point multiple_of_generator(const Scalar& factor);

/// Whatever the library can prepare for many multiples of one point.
class MultipleTable {
public:
    explicit MultipleTable(const Point& point);

    [[nodiscard]] Point multiple(const Scalar& factor) const;

private:
    std::vector<Point> storage_;
};

} // namespace pkx::ristretto
