// ristretto255 as pkx builds it, beside libsodium's own functions.
#include "groups/pieces.hpp"
#include "protocols/elements.hpp"
#include "support.hpp"

#include <sodium.h>

#include <numeric>

namespace pkx::test {
namespace {

using CurveElement = Ristretto255::Element;

const Ristretto255& curve() {
    static const Ristretto255 group;
    return group;
}

Bytes sodium_power(const Bytes& base, const Scalar& exponent) {
    Bytes result(32);
    [[maybe_unused]] const int is_identity = crypto_scalarmult_ristretto255(
        result.data(), bytes_of(exponent.limbs()).data(), base.data());
    return result;
}

Bytes sodium_product(const Bytes& a, const Bytes& b) {
    Bytes result(32);
    crypto_core_ristretto255_add(result.data(), a.data(), b.data());
    return result;
}

/// Those at the edges of the windows and of the order, short ones, and random ones.
std::vector<Scalar> awkward_scalars(const ScalarField& field, std::size_t count, Rng& rng) {
    std::vector<Scalar> scalars;
    for (const std::uint64_t small : {0UL, 1UL, 15UL, 16UL, 17UL, 31UL, 32UL, 1UL << 63, ~0UL}) {
        scalars.push_back(field.from_u64(small));
        scalars.push_back(field.negate(scalars.back()));
    }
    for (std::size_t size = 1; size < 32; ++size) {
        scalars.push_back(field.reduce(Bytes(size, 0xff)));
    }
    while (scalars.size() < count) scalars.push_back(field.random(rng));
    return scalars;
}

TEST_CASE("powers, products and hashes on ristretto255 are libsodium's") {
    const Ristretto255& group = curve();
    Bytes g(32);
    REQUIRE(crypto_scalarmult_ristretto255_base(
                g.data(), bytes_of(group.scalars().from_u64(1).limbs()).data()) == 0);
    CHECK(encoded(group, group.generator()) == g);

    Rng rng = seeded(2);
    const CurveElement base = group.hash_to_element(Hash("base"));
    const auto fixed = group.fixed_base(base);
    const auto of_identity = group.fixed_base(group.identity());
    for (const Scalar& x : awkward_scalars(group.scalars(), 200, rng)) {
        const Hash hash = Hash("test").add(bytes_of(x.limbs()));
        Bytes uniform(64);
        hash.stream().fill(uniform);
        Bytes a(32);
        crypto_core_ristretto255_from_hash(a.data(), uniform.data());
        const CurveElement element = group.hash_to_element(hash);
        REQUIRE(encoded(group, element) == a);
        const CurveElement raised = power(group, element, x);
        const Bytes b = sodium_power(a, x);
        REQUIRE(encoded(group, raised) == b);
        REQUIRE(equal_vartime(group, raised, read_list(group, b, 1)[0]));
        REQUIRE(equal_vartime(group, raised, element) == (a == b));
        REQUIRE(encoded(group, group.multiply(element, raised)) == sodium_product(a, b));
        REQUIRE(sodium_product(encoded(group, group.invert(element)), a) == Bytes(32));
        REQUIRE(encoded(group, power(group, group.generator(), x)) == sodium_power(g, x));
        REQUIRE(encoded(group, group.power(of_identity, x)) == Bytes(32));
        REQUIRE(encoded(group, power(group, group.identity(), x)) == Bytes(32));
        REQUIRE(encoded(group, group.power(fixed, x)) == sodium_power(encoded(group, base), x));
    }
}

TEST_CASE("ristretto255 decodes just what libsodium does, but for the identity") {
    std::vector<Bytes> candidates;
    Rng rng = seeded(3);
    for (unsigned low = 1; low < 256; ++low) {
        candidates.emplace_back(32).front() = static_cast<std::uint8_t>(low);
        Bytes& near_p = candidates.emplace_back(32, 0xff);
        near_p.front() = static_cast<std::uint8_t>(low);
        near_p.back() = 0x7f;
        for (int i = 0; i < 8; ++i) rng.fill(candidates.emplace_back(32));
    }
    std::size_t accepted = 0;
    for (const Bytes& bytes : candidates) {
        const auto element = curve().decode(bytes);
        REQUIRE(
            element.has_value() ==
            (bytes.back() < 0x80 && crypto_core_ristretto255_is_valid_point(bytes.data()) == 1));
        if (element && encoded(curve(), *element) == bytes) ++accepted;
    }
    CHECK(accepted > 150);
    CHECK(!curve().decode(Bytes(32)));
}

TEST_CASE("a product of any length is the power that its logarithms say") {
    const std::string scheme =
        GENERATE("elgamal:ristretto255", "elgamal:t30-q32", "elgamal:t6-q176");
    const std::size_t count = GENERATE(0, 2, 33, 100, 2100);
    CAPTURE(scheme, count);
    elgamal::visit_group(find_scheme(scheme), [&]<class G>(const G& group) {
        const ScalarField& field = group.scalars();
        Rng rng = seeded(count);
        const std::vector<Scalar> exponents = awkward_scalars(field, count, rng);
        Elements<G> bases{group.identity()}; // g^i
        Product<typename G::Element> powers;
        Scalar sum = field.from_u64(0);
        while (bases.size() < count)
            bases.push_back(group.multiply(bases.back(), group.generator()));
        for (std::size_t i = 0; i < count; ++i) {
            powers.push_back({bases[i], exponents[i]});
            sum = field.add(sum, field.multiply(field.from_u64(i), exponents[i]));
        }
        const auto expected = power(group, group.generator(), sum);
        for (const std::size_t threads : {1, 2, 9}) { // nine cut the terms into slices
            const ScopedSettings settings(backend(), threads);
            CHECK(equal_vartime(group, product(group, powers), expected));
            CHECK(equal_vartime(group, product_vartime(group, powers), expected));
        }
    });
}

TEST_CASE("a product that is too long for one set of buckets loses no power") {
    struct Integers {
        using Element = std::size_t;
        static Element identity() { return 0; }
        static Element multiply(Element a, Element b) { return a + b; }
        static Microseconds power_cost() { return Microseconds(0); }
    };
    const std::size_t count = most_powers_in_buckets * GENERATE(1, 2) + GENERATE(0, 1);
    std::vector<std::size_t> bases(count);
    std::iota(bases.begin(), bases.end(), 1);
    const Scalar unused;
    Product<std::size_t> powers;
    for (const std::size_t& base : bases) powers.push_back({base, unused});
    const auto totals = products_in_buckets(Integers{}, {&powers, 1}, [](auto piece) {
        std::size_t sum = 0;
        for (const auto& factor : piece) sum += factor.base;
        return piece.size() <= most_powers_in_buckets ? sum : 0;
    });
    CHECK(totals == std::vector{count * (count + 1) / 2});
}

} // namespace
} // namespace pkx::test
