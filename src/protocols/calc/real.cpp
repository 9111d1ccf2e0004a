#include "protocols/calc/real.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace pkx::calc {
namespace {

constexpr unsigned root_bits = 512;
constexpr std::size_t most_result_bits = 1 << 17;

long bit_length(const mpz_class& a) {
    return static_cast<long>(mpz_sizeinbase(a.get_mpz_t(), 2));
}

/// GMP's own conversion truncates, so this takes about 60 bits, and sets the lowest if any more
/// are lost.
double nearest_double(const mpq_class& value) {
    const long shift = 60 - (bit_length(value.get_num()) - bit_length(value.get_den()));
    mpq_class scaled = abs(value);
    if (shift >= 0) {
        scaled <<= shift;
    } else {
        scaled >>= -shift;
    }
    const std::uint64_t bits = mpz_class(scaled).get_ui() | (scaled.get_den() == 1 ? 0 : 1);
    return sgn(value) * std::ldexp(static_cast<double>(bits), static_cast<int>(-shift));
}

/// The root of n / d is that of n d, over d. It is exact if it is rational.
mpq_class root_of(const mpq_class& square, bool round_up) {
    const mpz_class scaled = square.get_num() * square.get_den() << 2 * root_bits;
    mpz_class root = sqrt(scaled);
    if (round_up && root * root != scaled) ++root;
    return mpq_class(root) / mpz_class(square.get_den() << root_bits);
}

} // namespace

std::size_t bits_of(const mpq_class& number) {
    return std::max(bit_length(number.get_num()), bit_length(number.get_den()));
}

Real::Real(mpq_class low, mpq_class high)
    : is_defined_(std::max(bits_of(low), bits_of(high)) <= most_result_bits), low_(std::move(low)),
      high_(std::move(high)) {}

Real Real::operator-() const {
    return is_defined_ ? Real(-high_, -low_) : Real();
}

Real Real::operator+(const Real& other) const {
    if (!is_defined_ || !other.is_defined_) return {};
    return {low_ + other.low_, high_ + other.high_};
}

Real Real::operator*(const Real& other) const {
    if (!is_defined_ || !other.is_defined_) return {};
    const std::array<mpq_class, 4> ends{low_ * other.low_, low_ * other.high_, high_ * other.low_,
                                        high_ * other.high_};
    const auto [least, most] = std::minmax_element(ends.begin(), ends.end());
    return {*least, *most};
}

Real Real::operator/(const Real& other) const {
    if (!other.is_defined_ || other.may_be_zero()) return {};
    return *this * Real(1 / other.high_, 1 / other.low_);
}

Real Real::power(std::size_t exponent) const {
    if (!is_defined_) return {};
    Real result(1);
    for (std::size_t bit = std::bit_floor(exponent); bit != 0; bit /= 2) {
        result = result * result;
        if ((exponent & bit) != 0) result = result * *this;
    }
    return result;
}

Real Real::square_root() const {
    if (!is_defined_ || high_ < 0) return {};
    return {root_of(std::max<mpq_class>(low_, 0), false), root_of(high_, true)};
}

Real Real::magnitude() const {
    if (!is_defined_ || low_ >= 0) return *this;
    return high_ <= 0 ? -*this : Real(0, std::max<mpq_class>(-low_, high_));
}

Answer Real::answer() const {
    if (!is_defined_) return {};
    const mpq_class middle = may_be_zero() ? mpq_class() : (low_ + high_) / 2;
    Answer result{middle};
    if (low_ == high_) result.exact = low_;
    const double nearest = nearest_double(middle);
    if (std::isfinite(nearest) && (nearest != 0 || middle == 0)) result.value = nearest;
    return result;
}

} // namespace pkx::calc
