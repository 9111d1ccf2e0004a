#include "schemes/cramer_shoup/exponents.hpp"

#include "core/hash.hpp"

namespace pkx::cramer_shoup {

Exponents draw_exponents(const Variant& variant, const ScalarField& field, Rng& rng) {
    Exponents key;
    key.w.push_back(field.from_u64(1));
    while (key.w.size() < variant.bases) key.w.push_back(field.random(rng));
    const std::size_t z_bits = variant.fast ? divide_rounding_up(field.bits(), 2) : field.bits();
    for (std::size_t i = 0; i < variant.keyed; ++i) {
        key.x.push_back(field.random(rng));
        key.y.push_back(field.random(rng));
        key.z.push_back(field.truncate(field.random(rng), z_bits));
    }
    return key;
}

std::vector<Scalar> public_logarithms(const Variant& variant, const ScalarField& field,
                                      const Exponents& key) {
    std::vector<Scalar> logarithms(key.w.begin() + 1, key.w.end());
    for (std::size_t j = 0; j < variant.coins; ++j) {
        // Coin j reaches base j, and the base that takes the sum of the coins.
        const auto combine = [&](const std::vector<Scalar>& exponents) {
            Scalar sum = field.multiply(key.w[j], exponents[j]);
            for (std::size_t i = variant.coins; i < variant.keyed; ++i) {
                sum = field.add(sum, field.multiply(key.w[i], exponents[i]));
            }
            return sum;
        };
        logarithms.push_back(combine(key.x));
        logarithms.push_back(combine(key.y));
        // Negated here, once, so that recovery needs no inverse.
        logarithms.push_back(field.negate(combine(key.z)));
    }
    return logarithms;
}

std::vector<Scalar> draw_coins(const Variant& variant, const ScalarField& field, Rng& rng) {
    std::vector<Scalar> coins;
    Scalar sum = field.from_u64(0);
    while (coins.size() < variant.coins) {
        coins.push_back(field.random(rng));
        sum = field.add(sum, coins.back());
    }
    if (variant.bases > variant.coins) coins.push_back(sum);
    return coins;
}

Scalar challenge(const ScalarField& field, ByteView elements) {
    return field.reduce(Hash("cramer-shoup-alpha").add(elements).digest());
}

} // namespace pkx::cramer_shoup
