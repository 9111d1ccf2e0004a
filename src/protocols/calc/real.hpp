// The owner's arithmetic between results.
#pragma once

#include <gmpxx.h>

#include <optional>

namespace pkx::calc {

struct Answer {
    std::optional<double> value;    ///< the nearest; empty if undefined, as 0/0 is
    std::optional<mpq_class> exact; ///< empty also if an irrational root went into it
};

/// A usage Error if a number has grown too long to work with.
void require_manageable(const mpq_class& number, std::size_t most_bits);

/// A rational number, or two that enclose an irrational one to 512 bits. Whatever is computed from
/// an undefined number is undefined.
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

    /// A usage Error if no double is near it.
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
