#include "groups/safe_prime.hpp"
#include "paper.hpp"
#include "schemes/cramer_shoup/cipher.hpp"
#include "schemes/kem.hpp"
#include "schemes/registry.hpp"
#include "support/test.hpp"

namespace pkx::test {
namespace {

using namespace cramer_shoup;
using Group = SafePrimeGroup;

const std::vector<Variant> variants{original, short_form, fast_short, linear, fast_linear};

/// The engine and the paper, with one key between them.
struct Twins {
    Twins(const Variant& variant, const Group& chosen, const Paper& key)
        : group(chosen), paper(key),
          sender(group, variant, encode_all(paper.public_key(), paper.size())),
          receiver(group, variant, paper.exponents(group.scalars())) {}

    [[nodiscard]] Integers encrypt(const mpz_class& logarithm, const Integers& r) const {
        const auto scalar = [&](const mpz_class& a) {
            return group.scalars().reduce(encoding(a, 0));
        };
        Sender<Group>::Letter letter{power(group, group.generator(), scalar(logarithm)), {}};
        for (const mpz_class& coin : r) letter.coins.push_back(scalar(coin));
        letter.coins.push_back(scalar(r.size() == 1 ? r[0] : r[0] + r[1]));
        return decode_all(sender.encrypt({&letter, 1})[0], paper.size());
    }

    /// Also checks that the two steps agree with their batched form.
    [[nodiscard]] std::optional<mpz_class> decrypt(const Integers& elements) const {
        const auto ciphertext = receiver.parse(encode_all(elements, paper.size()));
        if (!ciphertext) return std::nullopt;
        const auto opened = receiver.decrypt({&*ciphertext, 1})[0];
        REQUIRE(receiver.verify(*ciphertext).bits() == opened.valid.bits());
        if (!ct::declassify(opened.valid)) return std::nullopt;
        REQUIRE(receiver.recover(*ciphertext).value() == opened.message.value());
        return integer(opened.message.value());
    }

    const Group& group;
    const Paper& paper;
    Sender<Group> sender;
    Receiver<Group> receiver;
};

bool holds_identity(const Integers& elements) {
    return std::ranges::count(elements, 1) != 0;
}

/// Every tuple of `length` numbers below `bound`.
std::vector<Integers> tuples(std::size_t length, unsigned bound) {
    if (length == 0) return {{}};
    std::vector<Integers> all;
    for (const Integers& shorter : tuples(length - 1, bound)) {
        for (unsigned last = 0; last < bound; ++last) all.emplace_back(shorter).emplace_back(last);
    }
    return all;
}

/// In a toy group an honest key often holds the identity, which the engine refuses.
Paper toy_key(const Variant& variant, unsigned prime, Rng& rng) {
    for (;;) {
        Paper paper(variant, prime, rng);
        if (!holds_identity(paper.public_key())) return paper;
    }
}

/// What an element must never be replaced by: its negative, the identity, an element outside the
/// group, a second spelling of itself where one fits, and another element of the group.
std::vector<Bytes> forgeries_of(ByteView element, ByteView another) {
    const std::size_t size = element.size();
    const mpz_class a = integer(element);
    Integers values{0, integer(another), two_to(8 * size) - 1};
    if (size == 32) {
        const mpz_class p = two_to(255) - 19;
        values.insert(values.end(), {p - a, a + p, a + two_to(255), 1, 2});
    } else {
        const mpz_class p = integer(ffdhe_prime(8 * size));
        values.insert(values.end(), {p - a, 1, p - 1, p - 2 * a % p, p, p + 1, p + 2});
    }
    std::vector<Bytes> forgeries;
    for (const mpz_class& value : values) forgeries.push_back(encoding(value, size));
    return forgeries;
}

Bytes replaced(ByteView bytes, std::size_t offset, ByteView part) {
    Bytes changed = to_bytes(bytes);
    std::copy(part.begin(), part.end(), &changed[offset]);
    return changed;
}

} // namespace

TEST_CASE("keys, ciphertexts and decryptions are those of the paper's equations") {
    const Variant variant = GENERATE(from_range(variants));
    const std::size_t bits = GENERATE(512, 2048);
    INFO(variant.family << " at " << bits);
    Rng rng = seeded(bits);
    const Group group(ffdhe_prime(bits));
    Paper paper(variant, integer(group.modulus().value()), rng);
    CHECK(decode_all(public_key_of(group, variant, paper.exponents(group.scalars())),
                     paper.size()) == paper.public_key());

    const Twins twins(variant, group, paper);
    const mpz_class logarithm = paper.draw();
    const mpz_class m = paper.pow(2, logarithm);
    Integers r(variant.coins);
    for (mpz_class& coin : r) coin = paper.draw();
    const Integers ciphertext = paper.encrypt(m, r);
    CHECK(twins.encrypt(logarithm, r) == ciphertext);
    CHECK(paper.decrypt(ciphertext) == m);
    CHECK(twins.decrypt(ciphertext) == m);
}

TEST_CASE("in a group of order 11, every message and coin gives the paper's ciphertext") {
    const Variant variant = GENERATE(from_range(variants));
    Rng rng = seeded(1);
    const Group group(std::array<Limb, 1>{23});
    const Paper paper = toy_key(variant, 23, rng);
    const Twins twins(variant, group, paper);
    for (const Integers& r : tuples(variant.coins, 11)) {
        for (unsigned logarithm = 0; logarithm < 11; ++logarithm) {
            const mpz_class m = paper.pow(2, logarithm);
            const Integers ciphertext = twins.encrypt(logarithm, r);
            REQUIRE(ciphertext == paper.encrypt(m, r));
            REQUIRE(twins.decrypt(ciphertext) ==
                    (holds_identity(ciphertext) ? std::nullopt : std::optional(m)));
        }
    }
}

TEST_CASE("in a group of order 11, every tuple of elements gets the paper's verdict") {
    const Variant variant = GENERATE(from_range(variants));
    INFO(variant.family);
    const ScopedSettings scope(Backend::portable, 1);
    Rng rng = seeded(2);
    const Group group(std::array<Limb, 1>{23});
    const Paper paper = toy_key(variant, 23, rng);
    const Twins twins(variant, group, paper);
    const Integers elements{2, 4, 8, 16, 9, 18, 13, 3, 6, 12}; // the powers of 2, bar the identity
    std::size_t accepted = 0;
    for (Integers ciphertext : tuples(variant.ciphertext_elements(), 10)) {
        const mpz_class r = ciphertext[0] + 1;
        for (mpz_class& element : ciphertext) element = elements[element.get_ui()];
        std::optional<mpz_class> expected = paper.decrypt(ciphertext);
        // The original lets one inconsistent u_2 in `order` through; the direct check lets none.
        if (variant.bases == 2 && ciphertext[1] != paper.pow(paper.public_key()[0], r)) {
            expected.reset();
        }
        if (twins.decrypt(ciphertext) != expected) FAIL(to_hex(encode_all(ciphertext, 1)));
        accepted += expected ? 1 : 0;
    }
    CHECK(accepted > 50);
}

TEST_CASE("exponents have the paper's ranges") {
    const Variant variant = GENERATE(from_range(variants));
    const Group group(ffdhe_prime(3072));
    Rng rng = seeded(3);
    const auto spans = [](const std::vector<Scalar>& scalars, std::size_t bits) {
        return std::ranges::all_of(scalars, [&](const Scalar& a) {
            const std::size_t length = bit_length(integer(a.limbs()));
            return a.bits() == bits && length <= bits && length > bits - 32;
        });
    };
    const Exponents key = draw_exponents(variant, group.scalars(), rng);
    CHECK(spans(key.x, 3071));
    CHECK(spans(key.y, 3071));
    CHECK(spans(key.z, variant.fast ? 1536 : 3071));
    CHECK(spans(draw_coins(variant, group.scalars(), rng), 3071));
}

TEST_CASE("a seed gives the public key that docs/schemes/cramer-shoup.md describes") {
    const Variant variant = GENERATE(from_range(variants));
    const std::string name = std::string(variant.family) + ":ffdhe2048";
    const mpz_class p = integer(ffdhe_prime(2048));
    const Bytes seed(32, 7);
    Rng rng = Hash("cramer-shoup-key").add(name).add(seed).stream();
    const auto draw = [&]() -> mpz_class { return integer(random_bytes(rng, 256 + 16)) % (p / 2); };
    Integers g{2};
    while (g.size() < variant.bases) g.push_back(power_mod(2, draw(), p));
    std::vector<Integers> factors; // of c, d and h, from each keyed base
    for (std::size_t i = 0; i < variant.keyed; ++i) {
        const Integers xyz{draw(), draw(), -(draw() % two_to(variant.fast ? 1024 : 2048))};
        factors.emplace_back();
        for (const mpz_class& exponent : xyz) factors[i].push_back(power_mod(g[i], exponent, p));
    }
    Integers expected(g.begin() + 1, g.end());
    for (std::size_t j = 0; j < variant.coins; ++j) {
        for (std::size_t i = 0; i < 3; ++i) {
            expected.emplace_back(factors[j][i] * (variant.keyed == 3 ? factors[2][i] : 1) % p);
        }
    }
    CHECK(decode_all(find_scheme(name).derive_public(seed).view(), 256) == expected);
}

TEST_CASE("each element of a ciphertext or public key is validated") {
    const Variant variant = GENERATE(from_range(variants));
    const std::string group = GENERATE("ristretto255", "ffdhe2048");
    if (variant.fast && group == "ristretto255") return;
    const Scheme& scheme = find_scheme(std::string(variant.family) + ":" + group);
    INFO(scheme.name());
    Rng rng = seeded(4);
    const KeyPair keys = generate_keys(scheme, rng);
    const std::size_t size = scheme.info().ciphertext_bytes / variant.ciphertext_elements();
    const ByteView public_key = keys.public_key.bytes();
    const ByteView another = public_key.first(size);

    const RawEncapsulation sent = scheme.encapsulator(public_key)->encapsulate(1, rng)[0];
    std::vector<Bytes> batch;
    for (std::size_t offset = 0; offset < sent.ciphertext.size(); offset += size) {
        for (const Bytes& forgery :
             forgeries_of(ByteView(sent.ciphertext).subspan(offset, size), another)) {
            batch.push_back(replaced(sent.ciphertext, offset, forgery));
        }
    }
    batch.push_back(sent.ciphertext);
    const auto received = scheme.decapsulator(keys.secret_key.bytes())
                              ->decapsulate(std::vector<ByteView>(batch.begin(), batch.end()));
    for (std::size_t i = 0; i < batch.size(); ++i) {
        CHECK(ct::declassify(received[i].accepted) == (batch[i] == sent.ciphertext));
    }
    CHECK(received.back().secret == sent.secret);

    for (std::size_t offset = 0; offset < public_key.size(); offset += size) {
        for (const Bytes& forgery : forgeries_of(public_key.subspan(offset, size), another)) {
            const Bytes key = replaced(public_key, offset, forgery);
            const bool refused =
                fault_of([&] { (void)scheme.encapsulator(key); }) == Fault::bad_input;
            CHECK(refused != std::ranges::equal(forgery, another));
        }
    }
}

TEST_CASE("small groups and short secrets are refused") {
    for (const char* name : {"cs:ffdhe512", "cs:ffdhe1024", "fast-short-cs:ristretto255",
                             "fast-linear-cs:ristretto255"}) {
        CHECK(fault_of([&] { (void)find_scheme(name); }) == Fault::usage);
    }
}

} // namespace pkx::test
