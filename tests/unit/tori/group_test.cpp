// What ProtocolGroup promises, on every model of it.
#include "schemes/elgamal/keys.hpp"
#include "schemes/registry.hpp"
#include "support.hpp"

#include <set>

namespace pkx::test {
namespace {

template <class Check>
void for_each_group(const Check& check) {
    for (const std::string name :
         {"ristretto255", "t30-q32", "t30-q64", "t30-q128", "t6-q176", "t6-q1024"}) {
        INFO(name);
        Rng rng = seeded(1);
        elgamal::visit_group(find_scheme("elgamal:" + name),
                             [&](const auto& group) { check(group, rng); });
    }
}

template <class G>
std::vector<typename G::Element> list_of(const G& group, std::size_t count) {
    std::vector<typename G::Element> list;
    auto x = group.generator();
    for (std::size_t i = 0; i < count; ++i) {
        x = group.multiply(x, x);
        list.push_back(i % 7 < 2 ? group.identity() : x);
    }
    return list;
}

template <class G>
void check_round_trip(const G& group, const std::vector<typename G::Element>& list) {
    const auto back = group.decode_list(group.encode_list(list), list.size()).value();
    CHECK(std::equal(back.begin(), back.end(), list.begin(), list.end(),
                     [&](const auto& a, const auto& b) { return same(group, a, b); }));
}

} // namespace

TEST_CASE("split exponents give the plain powers") {
    for (const TorusParameters& set : named_tori()) {
        const Torus group(set);
        const Tower tower(set.q, tower::shape_for(set.q, set.n / 6));
        const Element& g = group.generator();
        const Torus::FixedBase fixed = group.fixed_base(g);
        Rng rng = seeded(2);
        Integers exponents{0, 1, 2, set.q % set.l, set.l / 2, set.l / 2 + 1, set.l - 1};
        for (int i = 0; i < 9; ++i) exponents.push_back(random_below(rng, set.l));
        for (const mpz_class& exponent : exponents) {
            const Element expected = plain_power(tower, g, exponent);
            const Scalar scalar = scalar_of(group, exponent);
            const Product<Element> one_term{{g, scalar}};
            for (const Backend backend : tower_backends()) {
                INFO(set.name << " on " << name_of(backend) << ": " << exponent.get_str());
                const ScopedSettings scope(backend);
                CHECK(same(group, power(group, g, scalar), expected));
                CHECK(same(group, group.power(fixed, scalar), expected));
                CHECK(same(group, group.products_vartime({&one_term, 1})[0], expected));
            }
        }
    }
}

TEST_CASE("scalars of every bound give the same powers as full-width ones") {
    const Torus group(find_torus(GENERATE("t30-q32", "t6-q176")).value());
    const ScalarField& field = group.scalars();
    const Torus::FixedBase fixed = group.fixed_base(group.generator());
    for (std::size_t bits = 0; bits < 100; ++bits) {
        const Scalar full = scalar_of(group, (mpz_class(1) << bits) - 1);
        const Scalar bounded = field.truncate(full, bits);
        const Element expected = power(group, group.generator(), full);
        CHECK(same(group, power(group, group.generator(), bounded), expected));
        CHECK(same(group, group.power(fixed, bounded), expected));
    }
}

TEST_CASE("the group laws hold") {
    for_each_group([](const auto& group, Rng& rng) {
        using G = std::remove_cvref_t<decltype(group)>;
        const auto h = group.hash_to_element(Hash("test").add("h"));
        const auto& g = group.generator();
        CHECK(same(group, group.decode(encoded(group, h)).value(), h));
        CHECK_FALSE(same(group, h, group.hash_to_element(Hash("test").add("another"))));
        CHECK(same(group, group.multiply(h, group.invert(h)), group.identity()));
        CHECK(same(group, group.multiply(h, group.identity()), h));
        CHECK(same(group, group.select(ct::Mask::yes(), g, h), g));
        CHECK(same(group, group.select(ct::Mask::no(), g, h), h));
        CHECK_FALSE(group.decode(encoded(group, group.identity())));

        const Scalar x = group.scalars().random(rng);
        const Scalar y = group.scalars().from_u64(rng.u64());
        const auto expected = group.multiply(power(group, g, x), power(group, h, y));
        const std::vector<Product<typename G::Element>> batch{{{g, x}, {h, y}}, {}};
        for (const auto& results : {group.products(batch), group.products_vartime(batch)}) {
            CHECK(group.coordinates(results[0]) == group.coordinates(expected));
            CHECK(group.lookup_key(results[0]) == group.lookup_key(expected));
            CHECK(same(group, results[1], group.identity()));
        }
    });
}

TEST_CASE("Diffie-Hellman agrees, before and after a table is built") {
    for_each_group([](const auto& group, Rng& rng) {
        const auto a = group.random_exponent(rng);
        const auto key = group.fixed_base(group.power(group.generator(), a));
        std::set<std::uint64_t> keys;
        for (int i = 0; i < 16; ++i) {
            const auto k = group.random_exponent(rng);
            const auto shared = group.power(key, k);
            CHECK(same(group, shared, group.power(group.power(group.generator(), k), a)));
            keys.insert(group.lookup_key(shared));
        }
        CHECK(keys.size() == 16);
    });
}

TEST_CASE("a short exponent is eight digits of 34 random bits") {
    const Torus group(find_torus("t30-q128").value());
    Rng rng = seeded(3);
    std::array<Limb, 8> seen{};
    for (int i = 0; i < 40; ++i) {
        Torus::Exponent exponent = group.random_exponent(rng);
        REQUIRE(exponent.count() == seen.size());
        for (std::size_t d = 0; d < seen.size(); ++d) seen[d] |= exponent.limbs(d)[0];
    }
    for (const Limb bits : seen) CHECK(bits == (Limb{1} << 34) - 1);
}

TEST_CASE("lists round-trip, and damaged ones are refused") {
    for_each_group([](const auto& group, Rng& /*rng*/) {
        for (const std::size_t count : {0, 1, 2, 6, 7, 32}) {
            check_round_trip(group, list_of(group, count));
        }
        Bytes bytes = group.encode_list(list_of(group, 9));
        CHECK(bytes.size() == group.list_size(9));
        for (const std::size_t count :
             {std::size_t{0}, std::size_t{8}, std::size_t{10}, SIZE_MAX}) {
            CHECK_FALSE(group.decode_list(bytes, count));
        }
        CHECK_FALSE(group.decode_list(ByteView(bytes).first(bytes.size() - 1), 9));
        for (const std::size_t extra : {1, 4, 8}) {
            Bytes longer = bytes;
            longer.resize(bytes.size() + extra);
            CHECK_FALSE(group.decode_list(longer, 9));
        }
        bytes[bytes.size() - 32] ^= 1; // on ristretto255, the sign of the last element
        CHECK_FALSE(group.decode_list(bytes, 9));
    });
}

TEST_CASE("symbol counts are the paper's") {
    const Torus t30(find_torus("t30-q32").value());
    CHECK(t30.encoded_size() == 10 * 4);
    for (const std::size_t m : {1, 2, 3, 100}) {
        CHECK(t30.encode_list(list_of(t30, m)).size() == (8 * m + 2) * 4);
    }
    CHECK(t30.pair_size() == 10 * 4 + 13); // and the 98 bits of e above q^2
    CHECK(Torus(find_torus("t6-q176").value()).encoded_size() == 2 * 22);
}

TEST_CASE("flags travel with a list, in one order, whatever the threads") {
    const Torus group(toy_t30());
    const std::vector<Element> list = list_of(group, 1000);
    const Bytes bytes = group.encode_list(list);
    REQUIRE(bytes.size() > group.list_size(list.size()) + 8);
    for (const std::size_t threads : {1, 3}) {
        const ScopedSettings scope(backend(), threads);
        CHECK(group.encode_list(list) == bytes);
        check_round_trip(group, list);
    }
    Bytes reordered = bytes;
    std::rotate(reordered.end() - 8, reordered.end() - 4, reordered.end());
    CHECK_FALSE(group.decode_list(reordered, list.size()));
    Bytes beyond = bytes;
    append(beyond, bytes_of(std::array<std::uint32_t, 1>{1000}));
    CHECK_FALSE(group.decode_list(beyond, list.size()));
}

} // namespace pkx::test
