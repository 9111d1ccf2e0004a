// The kernels against plain integer arithmetic, at the widest q of every shape.
#include "support.hpp"

#include <set>

namespace pkx::test {
namespace {

mpz_class largest_q(std::size_t bits, std::size_t degree, unsigned skipped = 0) {
    mpz_class q = mpz_class(1) << bits;
    do --q;
    while (!tower::suits_tower(q, degree) || !tower::is_prime(q) || skipped-- > 0);
    return q;
}

/// By the definitions: b_i = t^k + t^-k for k = 7^i, with t^11 = 1, and w^9 = 1.
Integers plain_product(const Integers& a, const Integers& b, const mpz_class& q) {
    const std::size_t degree = a.size() / 6;
    const std::array<std::size_t, 5> k = {degree == 1 ? 0U : 1U, 7, 5, 2, 3};
    std::vector<Integers> c(9, Integers(11));
    for (std::size_t x = 0; x < a.size(); ++x) {
        for (std::size_t y = 0; y < b.size(); ++y) {
            Integers& coefficient = c[(x / degree + y / degree) % 9];
            const std::size_t i = k[x % degree];
            const std::size_t j = k[y % degree];
            for (const std::size_t power : {i + j, 11 + i - j, 11 + j - i, 22 - i - j}) {
                coefficient[power % 11] += a[x] * b[y];
            }
        }
    }
    const auto at = [&](std::size_t j, std::size_t i) -> mpz_class {
        return degree == 1 ? mpz_class(c[j][0] / 4) : mpz_class(c[j][k[i]] - c[j][0]);
    };
    Integers product;
    for (std::size_t x = 0; x < a.size(); ++x) {
        const mpz_class value = at(x / degree, x % degree) - at(6 + x / degree % 3, x % degree);
        product.emplace_back((value % q + q) % q);
    }
    return product;
}

void for_each_shape(const std::function<void(const Tower&, Rng&)>& check) {
    for (const tower::Shape shape : tower::shapes) {
        const std::size_t bits =
            shape.limbs * tower::radix_bits - tower::headroom_bits(shape.degree);
        const Tower tower(largest_q(bits, shape.degree), shape);
        for (const Backend backend : tower_backends()) {
            INFO(bits << " bits, degree " << shape.degree << " on " << name_of(backend));
            const ScopedSettings scope(backend);
            Rng rng = seeded(bits);
            check(tower, rng);
        }
    }
}

Integers random_symbols(const Tower& tower, Rng& rng, std::size_t count) {
    Integers values(count);
    for (mpz_class& value : values) value = random_below(rng, tower.q());
    return values;
}

/// Every number is 0, or as far from 0 either way as the kernels' contract allows.
Element extreme_element(const Tower& tower, Rng& rng) {
    const std::size_t limbs = tower.modulus().limbs;
    std::vector<tower::Word> bound(limbs);
    tower::write_limbs(bound.data(), limbs, tower.q() * 9 / 4);
    Element a(tower.element_words());
    for (std::size_t i = 0; i < 6 * tower.degree(); ++i) {
        const tower::Word sign = std::array{-2, -2, 0, 2, 2}[rng.u64() % 5];
        for (std::size_t k = 0; k < limbs; ++k) {
            a[(i / 6 * limbs + k) * tower::row_words + i % 6] = sign * bound[k];
        }
    }
    return a;
}

/// Whether every number is within 2.25q of zero.
bool is_reduced(const Tower& tower, const Element& a) {
    const std::size_t limbs = tower.modulus().limbs;
    for (std::size_t i = 0; i < 6 * tower.degree(); ++i) {
        mpz_class value = 0;
        for (std::size_t k = limbs; k-- > 0;) {
            value =
                (value << tower::radix_bits) + a[(i / 6 * limbs + k) * tower::row_words + i % 6];
        }
        if (4 * abs(value) >= 9 * tower.q()) return false;
    }
    return true;
}

} // namespace

TEST_CASE("products are right, and reduced, for random and extreme operands") {
    for_each_shape([](const Tower& tower, Rng& rng) {
        const auto operand = [&](int round) {
            return round == 0 ? element_of(tower, random_symbols(tower, rng, 6 * tower.degree()))
                              : extreme_element(tower, rng);
        };
        for (int round = 0; round < 12; ++round) {
            const Element a = operand(round);
            const Element b = operand(round);
            Element c = tower.multiply(a, b);
            CHECK(is_reduced(tower, c));
            CHECK(coordinates_of(tower, c) ==
                  plain_product(coordinates_of(tower, a), coordinates_of(tower, b), tower.q()));

            // Off the torus the squaring is only some polynomial, but the same on any
            // representation.
            Element d = element_of(tower, coordinates_of(tower, a));
            tower.kernel().square(c.data(), a.data(), tower.modulus());
            tower.kernel().square(d.data(), d.data(), tower.modulus());
            CHECK(is_reduced(tower, c));
            CHECK(same(tower, c, d));
        }
    });
}

TEST_CASE("rho undoes psi, whose image squares and inverts as the torus does") {
    for_each_shape([](const Tower& tower, Rng& rng) {
        for (int round = 0; round < 8; ++round) {
            const Integers point = round == 0 ? Integers(tower.point_symbols(), tower.q() - 2)
                                              : random_symbols(tower, rng, tower.point_symbols());
            const Element z = tower.psi(symbols_of(tower, point).at(0)).value();
            CHECK(is_reduced(tower, z));
            CHECK(rho_of(tower, z) == point);
            CHECK(same(tower, tower.multiply(z, tower.invert(z)), tower.one()));
            Element square = z;
            tower.kernel().square(square.data(), z.data(), tower.modulus());
            CHECK(same(tower, square, tower.multiply(z, z)));
        }
    });
}

TEST_CASE("Frobenius is the q-th power for every class of q") {
    std::set<unsigned long> classes;
    Rng rng = seeded(1);
    for (unsigned skipped = 0; classes.size() < 16; ++skipped) {
        const mpz_class q = largest_q(16, 5, skipped);
        classes.insert(q.get_ui() % 99);
        const Tower tower(q, tower::shape_for(q, 5));
        const Element a = element_of(tower, random_symbols(tower, rng, 30));
        Element expected = a;
        for (std::size_t power = 1; power <= 30; ++power) {
            expected = plain_power(tower, expected, q);
            REQUIRE(same(tower, tower.frobenius(a, power), expected));
        }
    }
}

TEST_CASE("at tiny q, psi is a bijection onto all of T6 but two elements") {
    const unsigned q = GENERATE(11U, 23U, 29U, 41U);
    const Tower tower(q, tower::shape_for(q, 1));
    const mpz_class order = torus_order(6, q);
    std::set<Integers> image{coordinates_of(tower, tower.one()), {q - 1, 0, 0, q - 1, 0, 0}};
    for (const Integers& missing : image) {
        CHECK(rho_of(tower, element_of(tower, missing)) == Integers{1, 0});
    }
    for (unsigned a = 0; a < q; ++a) {
        for (unsigned b = 0; b < q; ++b) {
            const auto z = tower.psi(symbols_of(tower, {a, b}).at(0));
            REQUIRE(z.has_value() == ((a * a + b * b - a * b) % q != 1));
            if (!z) continue;
            REQUIRE(rho_of(tower, *z) == Integers{a, b});
            REQUIRE(same(tower, plain_power(tower, *z, order), tower.one()));
            REQUIRE(image.insert(coordinates_of(tower, *z)).second);
        }
    }
    CHECK(image.size() == order);
}

TEST_CASE("at tiny q, decoding accepts exactly the subgroup of T6") {
    const Torus group({.name = "toy", .n = 6, .q = 47, .l = 103}); // 47^2 - 47 + 1 = 3 * 7 * 103
    std::set<Bytes> accepted;
    std::size_t accepted_in_lists = 0;
    for (unsigned word = 0; word < 1U << 16; ++word) {
        const Bytes bytes{static_cast<std::uint8_t>(word), static_cast<std::uint8_t>(word >> 8)};
        if (group.decode(bytes)) accepted.insert(bytes);
        if (group.decode_list(bytes, 1)) ++accepted_in_lists;
    }
    std::set<Bytes> powers;
    Element x = group.identity();
    for (unsigned e = 1; e < 103; ++e) {
        x = group.multiply(x, group.generator());
        REQUIRE(same(group, power(group, group.generator(), scalar_of(group, e)), x));
        powers.insert(encoded(group, x));
    }
    CHECK(accepted == powers);
    CHECK(accepted.size() == 102);
    CHECK(accepted_in_lists == 103);
}

TEST_CASE("a long list cannot hide outsiders, even two that cancel") {
    const Torus group({.name = "toy", .n = 6, .q = 47, .l = 103});
    const Torus of_order_seven({.name = "toy", .n = 6, .q = 47, .l = 7});
    const Element outsider = of_order_seven.hash_to_element(Hash("test"));
    std::vector<Element> list(5000, group.generator());
    CHECK(group.decode_list(group.encode_list(list), list.size()).has_value());
    list[4321] = outsider;
    CHECK_FALSE(group.decode_list(group.encode_list(list), list.size()).has_value());
    list[17] = group.invert(outsider);
    CHECK_FALSE(group.decode_list(group.encode_list(list), list.size()).has_value());
}

TEST_CASE("at tiny q, theta takes every affine input") {
    const Torus group(toy_t30());
    const Tower tower(29, tower::shape_for(29, 5));
    const tower::Theta theta(tower);
    std::size_t flags = 0;
    for (unsigned i = 0; i < 29 * 29; ++i) {
        const Integers v{i % 29, i / 29};
        const Element x = i % 2 == 0 ? group.generator() : group.identity();
        Symbols out(tower.modulus(), 10);
        Symbols back(tower.modulus(), 2);
        const bool flag = theta.compress(out.at(0), x, symbols_of(tower, v).at(0));
        REQUIRE(same(group, theta.decompress(back.at(0), out.at(0), flag).value(), x));
        REQUIRE(integers_of(back) == v);
        flags += flag ? 1 : 0;
    }
    CHECK(flags == 29 + 1); // the points of a conic with none at infinity
}

} // namespace pkx::test
