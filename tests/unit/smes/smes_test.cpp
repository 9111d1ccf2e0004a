#include "chosen_secrets.hpp"
#include "schemes/kem.hpp"
#include "schemes/registry.hpp"

#include <cmath>

namespace pkx::test {
namespace {

constexpr std::size_t s = 7;
constexpr std::size_t n = s * s;

KeyPair keys_of(std::string_view scheme, std::uint64_t seed = 1) {
    Rng rng = seeded(seed);
    return generate_keys(find_scheme(scheme), rng);
}

RawDecapsulation open(const KeyPair& keys, ByteView ciphertext) {
    const auto receiver = keys.secret_key.scheme().decapsulator(keys.secret_key.bytes());
    return std::move(receiver->decapsulate(std::span(&ciphertext, 1)).front());
}

bool accepts(const KeyPair& keys, ByteView ciphertext) {
    return ct::declassify(open(keys, ciphertext).accepted);
}

void check_round_trip(const KeyPair& keys, const Matrix& x) {
    const RawEncapsulation sent = encapsulation_of(x, keys, s);
    on_every_backend([&] {
        const RawDecapsulation received = open(keys, sent.ciphertext);
        CHECK(ct::declassify(received.accepted));
        CHECK(received.secret == sent.secret);
    });
}

/// Replaces each of the words [first, last).
void change_words(MutableByteView bytes, std::size_t first, std::size_t last,
                  const std::function<Element(Element)>& change) {
    for (std::size_t i = first; i < last; ++i) {
        std::array<Element, 1> word{};
        std::copy_n(&bytes[4 * i], 4, mutable_bytes_of(word).begin());
        word[0] = change(word[0]);
        std::ranges::copy(bytes_of(word), &bytes[4 * i]);
    }
}

} // namespace

TEST_CASE("the public map is S(A B, A C)") {
    for (const std::size_t side : {2, 3, 4, 5, 7}) {
        CAPTURE(side);
        Rng rng = seeded(side);
        const smes::SecretMaps maps({side}, rng.draw<Seed>());
        const auto square = [&](const Matrix& v) { return Matrix::from_rows(flat(v), side); };
        const Matrix b = Matrix::random(1, side * side, rng);
        const Matrix x = naive_apply(maps.x_from_b, b);
        const Matrix a = square(naive_apply(maps.a_from_x, x));
        std::vector<Element> central = flat(naive_product(a, square(b)));
        const auto e2 = flat(naive_product(a, square(naive_apply(maps.c_from_b, b))));
        central.insert(central.end(), e2.begin(), e2.end());

        on_every_backend([&] {
            const Buffer key = smes::compose_public_map(maps);
            const Matrix image = smes::PublicMap({side}, key.view()).evaluate(x);
            CHECK(flat(naive_apply(maps.s_inverse, image)) == central);
        });
    }
}

TEST_CASE("the largest key does not overflow when every coefficient and monomial is maximal") {
    constexpr smes::Dimensions size{14};
    const Matrix polynomials = filled(9, size.monomials(), p - 1);
    const Matrix monomials = filled(3, size.monomials(), p - 1);
    on_every_backend([&] {
        CHECK(flat(apply(polynomials, monomials)) == std::vector<Element>(27, size.monomials()));
    });
}

TEST_CASE("keys and encapsulations keep their bytes") {
    // Computed by a separate implementation of docs/schemes/smes.md.
    const KeyPair keys = complete_keys(find_scheme("smes:7"), SecretBytes(32, 1));
    CHECK(to_hex(leaf_digest(keys.public_key.bytes())) ==
          "e4c1cc86a9b83add4fbb105b3ebe6619cb845fbd824e0eeddfb4850310925eee");
    Rng rng{Seed()};
    const auto sent =
        find_scheme("smes:7").encapsulator(keys.public_key.bytes())->encapsulate(2, rng);
    CHECK(to_hex(leaf_digest(sent[1].ciphertext)) ==
          "33acd61f3626472ced7e853d63819dd68e30508f3c40d26e17de633d6e422404");
    CHECK(open(keys, sent[1].ciphertext).secret == sent[1].secret);
}

TEST_CASE("the tag chooses between x and -x") {
    const KeyPair keys = keys_of("smes:7");
    for (const Element value : {Element{1}, p - 1}) check_round_trip(keys, filled(1, n, value));
}

TEST_CASE("decryption survives whatever leaves A and one of B and C invertible") {
    const KeyPair keys = keys_of("smes:7");
    const smes::SecretMaps maps = maps_of(keys, s);
    Rng rng = seeded(2);
    const auto check_b = [&](const Matrix& b) { check_round_trip(keys, apply(maps.x_from_b, b)); };

    SECTION("E1 is singular and E2 is not") {
        check_b(singular_vector(s, rng));
    }
    SECTION("E2 is singular and E1 is not") {
        check_b(apply(m31::inverse(maps.c_from_b).value, singular_vector(s, rng)));
    }
    SECTION("the last unknown is zero") {
        Matrix b = Matrix::random(1, n, rng);
        b(0, n - 1) = 0;
        check_b(b);
    }
    SECTION("a column of E1 is zero") {
        Matrix b = Matrix::random(1, n, rng);
        for (std::size_t r = 0; r < s; ++r) b(0, r * s) = 0;
        check_b(b);
    }
    SECTION("a column of E2 is zero") {
        Matrix c = Matrix::random(1, n, rng);
        for (std::size_t r = 0; r < s; ++r) c(0, r * s + s - 1) = 0;
        check_b(apply(m31::inverse(maps.c_from_b).value, c));
    }
}

TEST_CASE("a singular A is rejected") {
    const KeyPair keys = keys_of("smes:7");
    Rng rng = seeded(3);
    const Matrix x = x_with_singular_a(maps_of(keys, s), rng);
    on_every_backend([&] {
        CHECK_FALSE(accepts(keys, encapsulation_of(x, keys, s).ciphertext));
        CHECK_FALSE(accepts(keys, encapsulation_of(Matrix(1, n), keys, s).ciphertext));
    });
}

TEST_CASE("only P(x) itself goes with the tag of x") {
    const KeyPair keys = keys_of("smes:7");
    Rng rng = seeded(4);
    const Matrix x = Matrix::random(1, n, rng);
    Bytes ciphertext = encapsulation_of(x, keys, s).ciphertext;
    REQUIRE(accepts(keys, ciphertext));

    SECTION("negated") {
        change_words(ciphertext, 0, 2 * n, m31::negate);
    }
    SECTION("scaled by a square") {
        change_words(ciphertext, 0, 2 * n, [](Element e) { return m31::multiply(e, 4); });
    }
    SECTION("unreduced") {
        change_words(ciphertext, 2 * n - 1, 2 * n, [](Element e) { return e + p; });
    }
    SECTION("with the last row of A doubled, which changes neither the system nor the scale") {
        const smes::SecretMaps maps = maps_of(keys, s);
        Matrix central =
            apply(maps.s_inverse, smes::PublicMap({s}, keys.public_key.bytes()).evaluate(x));
        for (std::size_t c = n - s; c < n; ++c) {
            for (const std::size_t i : {c, n + c}) central(0, i) = m31::multiply(central(0, i), 2);
        }
        std::ranges::copy(bytes_of(apply(m31::inverse(maps.s_inverse).value, central).row(0)),
                          ciphertext.begin());
    }
    CHECK_FALSE(accepts(keys, ciphertext));
}

TEST_CASE("a public key with an unreduced coefficient or nonzero padding is refused") {
    const KeyPair keys = keys_of("smes:7");
    constexpr smes::Dimensions size{s};
    const std::size_t last_polynomial = (size.m() - 1) * size.stride();
    const auto fault_with = [&](std::size_t index, Element word) {
        Buffer key(keys.public_key.bytes());
        change_words(key.mutable_view(), index, index + 1, [&](Element) { return word; });
        return fault_of([&] { (void)keys.public_key.scheme().encapsulator(key.view()); });
    };
    CHECK(fault_with(0, p - 1) == std::nullopt);
    CHECK(fault_with(0, p) == Fault::bad_input);
    CHECK(fault_with(last_polynomial + size.monomials() - 1, p) == Fault::bad_input);
    CHECK(fault_with(last_polynomial + size.monomials(), 1) == Fault::bad_input);
}

TEST_CASE("a singular secret map is noticed") {
    Rng rng = seeded(5);
    using Maps = smes::SecretMaps;
    for (const auto map : {&Maps::s_inverse, &Maps::a_from_x, &Maps::x_from_b, &Maps::c_from_b}) {
        Maps maps({3}, rng.draw<Seed>());
        CHECK(ct::declassify(maps.are_invertible()));
        std::ranges::fill((maps.*map).row(1), 0);
        CHECK_FALSE(ct::declassify(maps.are_invertible()));
        CHECK(fault_of([&] { (void)smes::inverse_of_secret(maps.*map); }) == Fault::bad_input);
    }
}

TEST_CASE("sizes are those of the paper's Table 7, less its affine terms") {
    struct Row {
        std::size_t s;
        double public_kib;
        double secret_kib;
    };
    const auto kib = [](std::size_t elements) {
        return static_cast<double>(elements) * 31 / 8 / KiB;
    };
    for (const Row row : {Row{7, 472.8, 64.2}, Row{8, 1039.0, 109.2}, Row{9, 2086.2, 174.7}}) {
        const smes::Dimensions size{row.s};
        const SchemeInfo& info = find_scheme("smes:" + std::to_string(row.s)).info();
        const std::size_t padding = size.m() * (size.stride() - size.monomials());
        const std::size_t affine = size.m() * (size.n() + 1);
        CHECK(std::abs(kib(info.public_key_bytes / 4 - padding + affine) - row.public_kib) < 0.1);
        CHECK(info.ciphertext_bytes == 4 * size.m() + 32);

        const smes::SecretMaps maps(size, Seed());
        const std::size_t linear = flat(maps.s_inverse).size() + flat(maps.a_from_x).size() +
                                   flat(maps.x_from_b).size() + flat(maps.c_from_b).size();
        CHECK(std::abs(kib(linear + size.m() + size.n()) - row.secret_kib) < 0.1);
    }
}

TEST_CASE("cs-smes needs both halves, and its secret holds both") {
    const KeyPair keys = keys_of("cs-smes:9");
    const Scheme& smes = find_scheme("smes:9");
    Rng rng = seeded(6);
    const auto sent =
        keys.public_key.scheme().encapsulator(keys.public_key.bytes())->encapsulate(2, rng);

    const ByteView secret_key = keys.secret_key.bytes();
    const KeyPair smes_keys = complete_keys(smes, to_secret_bytes(secret_key.first(Seed::size)));
    const KeyPair cs_keys = complete_keys(find_scheme("cs:ristretto255"),
                                          to_secret_bytes(secret_key.subspan(Seed::size)));
    const std::size_t border = smes.info().ciphertext_bytes;
    SecretBytes both = open(smes_keys, ByteView(sent[0].ciphertext).first(border)).secret;
    append(both, open(cs_keys, ByteView(sent[0].ciphertext).subspan(border)).secret);
    CHECK(both == sent[0].secret);

    // Either half spoiled is a rejection, and two valid halves spliced give a key of their own.
    for (const std::size_t position : {border - 1, sent[0].ciphertext.size() - 2}) {
        Bytes spoiled = sent[0].ciphertext;
        spoiled[position] ^= 1;
        CHECK_FALSE(accepts(keys, spoiled));
    }
    Bytes spliced = sent[1].ciphertext;
    std::copy_n(sent[0].ciphertext.begin(), border, spliced.begin());
    const Decapsulator receiver(keys.secret_key);
    for (const RawEncapsulation& source : sent) {
        CHECK_FALSE(ct::declassify(ct::equal(receiver.decapsulate(spliced).view(),
                                             receiver.decapsulate(source.ciphertext).view())));
    }
}

TEST_CASE("tiers follow the estimates, and every recipient gets two encapsulations") {
    for (const auto& [name, tier] :
         {std::pair("smes:9", Tier::weak), std::pair("smes:12", Tier::experimental),
          std::pair("cs-smes:9", Tier::weak)}) {
        const SchemeInfo& info = find_scheme(name).info();
        CHECK(info.tier == tier);
        CHECK(info.quantum_tier == info.tier);
        CHECK(info.encapsulations == 2);
    }
    for (const char* name : {"smes:10", "smes:07", "smes:", "cs-smes:7"}) {
        CHECK(fault_of([&] { (void)find_scheme(name); }) == Fault::usage);
    }
}

} // namespace pkx::test
