#include "arith/m31/field.hpp"

namespace pkx::m31 {
namespace {

/// a^(2^count) b. An elimination waits for these chains, so a squaring takes only one fold: with
/// p subtracted the result stays within [-p, p], and its square is never negative.
Element square_then_multiply(Element a, int count, Element b) {
    std::int64_t value = a;
    for (int i = 0; i < count; ++i) {
        const std::int64_t square = value * value;
        value = (square & p) + (square >> 31) - p;
    }
    return reduce_once(fold(fold(static_cast<std::uint64_t>(value + p) * b)));
}

/// a^(2^29 - 1), which is a^((p - 3) / 4). `onesN` is a^(2^N - 1).
Element power_of_29_ones(Element a) {
    const Element ones2 = square_then_multiply(a, 1, a);
    const Element ones3 = square_then_multiply(ones2, 1, a);
    const Element ones5 = square_then_multiply(ones3, 2, ones2);
    const Element ones8 = square_then_multiply(ones5, 3, ones3);
    const Element ones13 = square_then_multiply(ones8, 5, ones5);
    const Element ones21 = square_then_multiply(ones13, 8, ones8);
    return square_then_multiply(ones21, 8, ones8);
}

} // namespace

Element invert(Element a) {
    return square_then_multiply(power_of_29_ones(a), 2, a);
}

Element sqrt_ratio(Element a, Element b) {
    return multiply(a, power_of_29_ones(multiply(a, b)));
}

void fill_random(std::span<Element> out, Rng& rng) {
    rng.fill(mutable_bytes_of(out));
    for (Element& word : out) word = reduce_once(fold(word));
}

} // namespace pkx::m31
