// Decisions that depend on secrets, made without branches.
#pragma once

#include "core/bytes.hpp"

#include <concepts>

namespace pkx::ct {

/// Hides a value from the optimiser, which could otherwise turn masking back into a branch.
[[gnu::always_inline]] inline std::uint64_t barrier(std::uint64_t value) {
    asm("" : "+r"(value));
    return value;
}

/// A secret truth value: all ones or all zeros. It does not convert to bool; see declassify.
class Mask {
public:
    Mask() = default;
    static Mask yes() { return Mask(~std::uint64_t{0}); }
    static Mask no() { return Mask(0); }
    /// `bit` is 0 or 1.
    static Mask from_bit(std::uint64_t bit) { return Mask(barrier(0 - bit)); }

    [[nodiscard]] std::uint64_t bits() const { return bits_; }
    Mask operator~() const { return Mask(~bits_); }
    Mask operator&(Mask other) const { return Mask(bits_ & other.bits_); }
    Mask operator|(Mask other) const { return Mask(bits_ | other.bits_); }
    Mask& operator&=(Mask other) { return *this = *this & other; }
    Mask& operator|=(Mask other) { return *this = *this | other; }

    template <std::unsigned_integral T>
    [[nodiscard]] T select(T if_set, T if_clear) const {
        return static_cast<T>((if_set & bits_) | (if_clear & ~bits_));
    }

private:
    explicit Mask(std::uint64_t bits) : bits_(bits) {}
    std::uint64_t bits_ = 0;
};

inline Mask is_zero(std::uint64_t value) {
    return Mask::from_bit((~value & (value - 1)) >> 63);
}

inline Mask equal(std::uint64_t a, std::uint64_t b) {
    return is_zero(a ^ b);
}

inline Mask less(std::uint64_t a, std::uint64_t b) {
    return Mask::from_bit((a ^ ((a ^ b) | ((a - b) ^ b))) >> 63);
}

/// The lengths are public.
[[nodiscard]] Mask equal(ByteView a, ByteView b);

/// `to` and `from` have one length.
void copy_if(Mask condition, MutableByteView to, ByteView from);

/// Under Valgrind, any branch or address that depends on these bytes becomes an error.
void classify(ByteView bytes);

/// Declares values that came from secrets to be public. Each call says why that is so.
void declassify(ByteView bytes);
[[nodiscard]] bool declassify(Mask mask);

} // namespace pkx::ct
