#include "arith/scalar.hpp"
#include "core/codec.hpp"
#include "support/test.hpp"

namespace pkx::test {

TEST_CASE("masks agree with the comparisons that they replace") {
    constexpr std::array<std::uint64_t, 6> edges{
        0, 1, INT64_MAX, 1ULL << 63, UINT64_MAX - 1, UINT64_MAX};
    for (const std::uint64_t a : edges) {
        for (const std::uint64_t b : edges) {
            CHECK(ct::declassify(ct::equal(a, b)) == (a == b));
            CHECK(ct::less(a, b).select(a, b) == std::min(a, b));
        }
    }
}

TEST_CASE("scalars modulo 23 follow integer arithmetic") {
    constexpr Limb p = 23;
    const ScalarField field(std::array{p});
    for (Limb a = 0; a < p; ++a) {
        const Scalar x = field.from_u64(a + 5 * p);
        CHECK(field.multiply(x, field.invert(x)).limbs()[0] == (a == 0 ? 0 : 1));
        CHECK(field.truncate(x, 3).limbs()[0] == a % 8);
        for (Limb b = 0; b < p; ++b) {
            const Scalar y = field.from_u64(b);
            CHECK(field.add(x, y).limbs()[0] == (a + b) % p);
            CHECK(field.subtract(x, y).limbs()[0] == (a + p - b) % p);
            CHECK(field.multiply(x, y).limbs()[0] == a * b % p);
        }
    }
    CHECK(field.decode(Bytes{22}).has_value());
    CHECK_FALSE(field.decode(Bytes{23}).has_value());
}

TEST_CASE("a hash keeps its parts apart") {
    CHECK(Hash("a").add("bc").add("d").digest() != Hash("a").add("b").add("cd").digest());
    CHECK(Hash("a").add("b").digest() != Hash("ab").digest());
}

TEST_CASE("a reader refuses missing bytes, extra bytes and impossible counts") {
    const Bytes bytes = to_bytes(ByteWriter().text("abc").u8(1).view());
    ByteReader reader(bytes, "it");
    CHECK(reader.text() == "abc");
    CHECK(fault_of([&] { reader.finish(); }) == Fault::bad_input);
    CHECK(fault_of([&] { reader.u32(); }) == Fault::bad_input);
    CHECK(fault_of([&] { ByteReader(bytes, "it").count(2); }) == Fault::bad_input);
}

} // namespace pkx::test
