// Fixed-window methods of exponentiation, each written once over the kernels. Which operations
// they do, and on what memory, depends only on the lengths of the exponents.
#pragma once

#include "arith/modexp.hpp"
#include "arith/modexp/kernel.hpp"

namespace pkx::modexp {

/// All that the cost of a product depends on, beside the length of its modulus.
struct Shape {
    std::size_t powers = 0;
    std::size_t bits = 0; ///< of the longest exponent
};

[[nodiscard]] Shape shape_of(const ModularProduct& product);

/// No more products than a kernel has lanes, all of one shape and length of modulus.
using Bundle = std::span<const ModularProduct* const>;

/// Straus's method, with a product in each lane: its powers share one chain of squarings.
[[nodiscard]] std::vector<Natural> interleave(Layout layout, Bundle products);
[[nodiscard]] double interleave_time(Layout layout, const Modulus& modulus, Shape shape);

/// The same for a lone product of several powers, on both vector layouts. The lanes multiply out
/// several window positions at a time, which leaves only the squarings to be done in sequence.
[[nodiscard]] Natural spread_windows(const ModularProduct& product);
[[nodiscard]] double spread_windows_time(const Modulus& modulus, Shape shape);

/// Tables of one size, in one block: for a short product, allocating each would show in its time.
class Tables {
public:
    Tables() = default;
    Tables(std::size_t count, std::size_t size)
        : count_(count), size_(size), words_(count * size) {}

    [[nodiscard]] std::size_t count() const { return count_; }
    [[nodiscard]] LimbView operator[](std::size_t i) const {
        return LimbView(words_).subspan(i * size_, size_);
    }
    [[nodiscard]] Limb* start_of(std::size_t i) { return &words_[i * size_]; }

private:
    std::size_t count_ = 0;
    std::size_t size_ = 0;
    Words words_;
};

/// Tables for many powers of one base. Each exponent is cut into digits, whose bases are squared
/// out once for all, so that a power needs only the squarings of one digit.
class FixedBase {
public:
    FixedBase(Layout layout, const Modulus& modulus, LimbView base, std::size_t bits);

    [[nodiscard]] Layout layout() const { return layout_; }
    /// Each product is a lone power of the base. Any thread may call.
    [[nodiscard]] std::vector<Natural> raise(Bundle products) const;
    [[nodiscard]] static double making_time(Layout layout, const Modulus& modulus,
                                            std::size_t bits);
    [[nodiscard]] static double raise_time(Layout layout, const Modulus& modulus, std::size_t bits);

private:
    Layout layout_;
    const Modulus& modulus_;
    std::size_t digit_bits_;
    Tables tables_;
};

} // namespace pkx::modexp
