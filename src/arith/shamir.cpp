#include "arith/shamir.hpp"

namespace pkx {

Scalar share_for(const ScalarField& field, std::span<const Scalar> coefficients,
                 std::uint32_t holder) {
    const Scalar x = field.from_u64(holder);
    Scalar value = field.from_u64(0);
    for (auto each = coefficients.rbegin(); each != coefficients.rend(); ++each) {
        value = field.add(field.multiply(value, x), *each);
    }
    return value;
}

std::vector<Scalar> share_weights(const ScalarField& field,
                                  std::span<const std::uint32_t> holders) {
    std::vector<Scalar> points;
    Scalar product = field.from_u64(1);
    for (const std::uint32_t holder : holders) {
        product = field.multiply(product, points.emplace_back(field.from_u64(holder)));
    }
    std::vector<Scalar> weights;
    for (const Scalar& own : points) {
        Scalar divisor = own;
        for (const Scalar& other : points) {
            if (&other != &own) divisor = field.multiply(divisor, field.subtract(other, own));
        }
        weights.push_back(field.multiply(product, field.invert(divisor)));
    }
    return weights;
}

} // namespace pkx
