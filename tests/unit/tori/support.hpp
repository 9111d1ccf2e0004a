// Conversions between a torus's types and plain integers.
#pragma once

#include "groups/torus.hpp"
#include "support/test.hpp"

template <class Expression>
struct Catch::StringMaker<__gmp_expr<mpz_t, Expression>> {
    static std::string convert(const mpz_class& value) { return value.get_str(); }
};

namespace pkx::test {

using Integers = std::vector<mpz_class>;
using tower::Element;
using tower::Symbols;
using tower::Tower;

/// Small enough that the missing points turn up in any long list.
inline TorusParameters toy_t30() {
    return {.name = "toy", .q = 29, .l = torus_order(30, 29)};
}

inline Symbols symbols_of(const Tower& tower, const Integers& values) {
    Symbols symbols(tower.modulus(), values.size());
    for (std::size_t i = 0; i < values.size(); ++i) symbols.set_vartime(i, values[i]);
    return symbols;
}

inline Integers integers_of(const Symbols& symbols) {
    Integers values;
    for (std::size_t i = 0; i < symbols.size(); ++i) values.push_back(symbols.get_vartime(i));
    return values;
}

inline Bytes packed(const Tower& tower, const Integers& values) {
    Bytes bytes(Symbols::packed_size(tower.modulus(), values.size()));
    symbols_of(tower, values).pack(bytes);
    return bytes;
}

inline Integers coordinates_of(const Tower& tower, const Element& a) {
    return integers_of(tower.coordinates(a, 6 * tower.degree()));
}

inline Element element_of(const Tower& tower, const Integers& coordinates) {
    return tower.from_coordinates(symbols_of(tower, coordinates));
}

inline Integers rho_of(const Tower& tower, const Element& a) {
    Symbols point(tower.modulus(), tower.point_symbols());
    tower.rho(point.at(0), a);
    return integers_of(point);
}

inline Scalar scalar_of(const Torus& group, const mpz_class& value) {
    return tower::scalar_of(group.scalars(), value);
}

inline mpz_class random_below(Rng& rng, const mpz_class& bound) {
    return tower::integer_of(random_bytes(rng, tower::bit_length(bound) / 8 + 8)) % bound;
}

/// Square and multiply, with neither Frobenius nor the torus's squaring.
inline Element plain_power(const Tower& tower, const Element& base, const mpz_class& exponent) {
    Element result = tower.one();
    for (std::size_t bit = tower::bit_length(exponent); bit-- > 0;) {
        result = tower.multiply(result, result);
        if (mpz_tstbit(exponent.get_mpz_t(), bit) != 0) result = tower.multiply(result, base);
    }
    return result;
}

template <class G>
bool same(const G& group, const auto& a, const auto& b) {
    return ct::declassify(group.equal(a, b));
}

/// The two ends: the tower has no kernel between them.
inline std::vector<Backend> tower_backends() {
    return {Backend::portable, available_backends().back()};
}

} // namespace pkx::test
