// The owner's arithmetic between results.
#pragma once

#include <gmpxx.h>

#include <optional>

namespace pkx::calc {

struct Answer {
    std::optional<mpq_class> close; ///< empty if undefined, as 0/0 is
    std::optional<mpq_class> exact; ///< empty also if an irrational root went into it
    std::optional<double> value;    ///< the nearest; empty also if that is infinite, or wrongly 0
};

/// Of its numerator or its denominator, whichever is longer.
[[nodiscard]] std::size_t bits_of(const mpq_class& number);

/// A rational number, or two that enclose an irrational one to 512 bits. Whatever is computed from
/// an undefined number is undefined, and so is a number of more than 2^17 bits. No value is an
/// Error, which would tell whoever made one of the tables something about the others.
class Real {
public:
    /// Undefined.
    Real() = default;
    explicit Real(const mpq_class& exact) : Real(exact, exact) {}

    [[nodiscard]] Real operator-() const;
    [[nodiscard]] Real operator+(const Real& other) const;
    [[nodiscard]] Real operator*(const Real& other) const;
    [[nodiscard]] Real operator/(const Real& other) const;
    [[nodiscard]] Real power(std::size_t exponent) const;
    [[nodiscard]] Real square_root() const;
    [[nodiscard]] Real magnitude() const;

    [[nodiscard]] Answer answer() const;

private:
    Real(mpq_class low, mpq_class high);
    /// As when equal roots are subtracted.
    [[nodiscard]] bool may_be_zero() const { return low_ <= 0 && high_ >= 0; }

    bool is_defined_ = false;
    mpq_class low_;
    mpq_class high_;
};

} // namespace pkx::calc
