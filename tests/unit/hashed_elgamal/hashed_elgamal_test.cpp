#include "schemes/hashed_elgamal/receiver.hpp"
#include "schemes/hashed_elgamal/sender.hpp"
#include "schemes/kem.hpp"
#include "schemes/registry.hpp"
#include "support/integers.hpp"
#include "support/test.hpp"

#include <fstream>
#include <set>

namespace pkx::test {
namespace {

using namespace hashed_elgamal;
using Integers = std::vector<mpz_class>;

/// Two published safe primes of one length, since finding large ones takes minutes.
Integers stored_primes(std::size_t bits) {
    std::ifstream file(PKX_TEST_DATA "/safe-primes.txt");
    Integers primes;
    for (std::string line; std::getline(file, line);) {
        if (line.empty() || line[0] == '#') continue;
        if (const mpz_class p(line, 16); bit_length(p) == bits) primes.push_back(p);
    }
    REQUIRE(primes.size() == 2);
    return primes;
}

Bytes secret_key(const Parameters& parameters, const Integers& primes, std::uint64_t seed) {
    Bytes key;
    for (const mpz_class& prime : primes) append(key, encoding(prime, parameters.prime_size()));
    append(key, seeded(seed).draw<Seed>().view());
    return key;
}

Bytes join(const Integers& elements, const Parameters& parameters) {
    Bytes bytes;
    for (const mpz_class& element : elements)
        append(bytes, encoding(element, parameters.element_size()));
    return bytes;
}

/// The paper's scheme on plain integers modulo n, with no digits and no CRT in decryption. The key
/// is drawn as docs/schemes/hashed-elgamal.md says.
struct Paper {
    Paper(const Parameters& chosen, const Integers& primes, std::uint64_t seed)
        : parameters(chosen), key(secret_key(chosen, primes, seed)), n(primes[0] * primes[1]) {
        Rng rng = Hash("hashed-elgamal-key").add(chosen.bits).add(chosen.digits).add(key).stream();
        Integers roots;
        Integers halves;
        for (const mpz_class& prime : primes) {
            roots.push_back(draw(rng, prime));
            halves.push_back(draw(rng, prime / 2));
        }
        const mpz_class root = chinese(roots, primes);
        g = n - root * root % n;
        x = 2 * chinese(halves, {primes[0] / 2, primes[1] / 2}) + 1;
        u = power_mod(g, x, n);
    }

    static mpz_class draw(Rng& rng, const mpz_class& bound) {
        return integer(random_bytes(rng, divide_rounding_up(bit_length(bound), 8) + 16)) % bound;
    }
    static mpz_class chinese(const Integers& a, const Integers& m) {
        return (a[0] * m[1] * power_mod(m[1], -1, m[0]) + a[1] * m[0] * power_mod(m[0], -1, m[1])) %
               (m[0] * m[1]);
    }

    [[nodiscard]] Integers ciphertext(const mpz_class& y) const {
        Integers v{power_mod(g, y, n)};
        while (v.size() < parameters.digits) {
            v.push_back(power_mod(v.back(), two_to(parameters.digit_bits()), n));
        }
        return v;
    }

    Parameters parameters;
    Bytes key;
    mpz_class n, g, x, u;
};

RawDecapsulation open(const Receiver& receiver, const Parameters& parameters, const Integers& v) {
    const Bytes ciphertext = join(v, parameters);
    return receiver.decapsulate(std::array{ByteView(ciphertext)})[0];
}

std::string name_of(const Parameters& parameters) {
    return "hashed-elgamal:" + std::to_string(parameters.bits) + "x" +
           std::to_string(parameters.digits);
}

} // namespace

TEST_CASE("keys, ciphertexts and secrets are those of the paper's equations") {
    const Parameters parameters = GENERATE(values<Parameters>(
        {{2048, 1}, {2048, 3}, {2050, 7}, {3072, 8}, {3072, 11}, {6144, 24}, {15360, 60}}));
    INFO(name_of(parameters));
    const Paper paper(parameters, stored_primes(parameters.prime_bits()), 1);
    const Scheme& scheme = find_scheme(name_of(parameters));
    const Buffer public_key = scheme.derive_public(paper.key);
    CHECK(to_bytes(public_key.view()) == join({paper.n, paper.g, paper.u}, parameters));

    Rng rng = seeded(2);
    Rng replay = seeded(2);
    const RawEncapsulation sent = scheme.encapsulator(public_key.view())->encapsulate(1, rng)[0];
    const mpz_class y = Paper::draw(replay, paper.n);
    CHECK(sent.ciphertext == join(paper.ciphertext(y), parameters));
    CHECK(integer(ByteView(sent.secret)) == power_mod(paper.u, 2 * y, paper.n));
    const auto received =
        scheme.decapsulator(paper.key)->decapsulate(std::array{ByteView(sent.ciphertext)});
    CHECK(received[0].secret == sent.secret);
}

TEST_CASE("every allowed number of digits round-trips, in a batch that fills the lanes") {
    const Integers primes = stored_primes(1536);
    for (std::size_t digits = 1; digits <= 12; ++digits) {
        const Parameters parameters{3072, digits};
        const Receiver receiver(parameters, secret_key(parameters, primes, digits));
        Rng rng = seeded(digits);
        const auto sent = Sender(parameters, receiver.public_key().view()).encapsulate(9, rng);
        std::vector<ByteView> batch(sent.size());
        for (std::size_t i = 0; i < sent.size(); ++i) batch[i] = sent[i].ciphertext;
        const auto received = receiver.decapsulate(batch);
        for (std::size_t i = 0; i < sent.size(); ++i) CHECK(received[i].secret == sent[i].secret);
    }
}

TEST_CASE("with toy primes, every y decrypts and g generates the numbers of Jacobi symbol 1") {
    const Parameters parameters{12, GENERATE(1U, 2U, 3U, 4U, 6U)};
    Paper paper(parameters, {59, 47}, 0);
    // A draw of 0, 1 or -1 gives no generator, and is likely only at this size.
    for (std::uint64_t seed = 1; gcd(paper.g * (paper.g + 1), paper.n) != 1; ++seed) {
        paper = Paper(parameters, {59, 47}, seed);
    }
    const Receiver receiver(parameters, paper.key);
    std::set<mpz_class> reached;
    for (unsigned y = 0; y < 58 * 46 / 2; ++y) {
        const Integers v = paper.ciphertext(y);
        reached.insert(v[0]);
        REQUIRE(mpz_jacobi(v[0].get_mpz_t(), paper.n.get_mpz_t()) == 1);
        REQUIRE(integer(ByteView(open(receiver, parameters, v).secret)) ==
                power_mod(v[0], 2 * paper.x, paper.n));
    }
    CHECK(reached.size() == 58 * 46 / 2);
}

// Unrepaired, negating v_1 keeps the shared key for a quarter of all keys, and flips the sign of w
// modulo one or both primes for the rest, which tells the digits' parities.
TEST_CASE("multiplying any v_i by a square root of 1 gets nowhere, whatever the key") {
    const Parameters parameters{2048, 4};
    const Scheme& scheme = find_scheme(name_of(parameters));
    const Integers primes = stored_primes(1024);
    const mpz_class mixed = Paper::chinese({1, primes[1] - 1}, primes);
    std::set<std::pair<bool, bool>> parities;
    for (std::uint64_t seed = 0; seed < 24; ++seed) {
        const Paper paper(parameters, primes, seed);
        const auto is_odd = [&](const mpz_class& prime) {
            return (paper.x % (prime - 1) >> parameters.digit_bits()) % 2 == 1;
        };
        parities.emplace(is_odd(primes[0]), is_odd(primes[1]));
        const Receiver receiver(parameters, paper.key);
        const Decapsulator kem(complete_keys(scheme, to_secret_bytes(paper.key)).secret_key);
        const Integers honest = paper.ciphertext(seed + 12345);
        const SecretBytes secret = open(receiver, parameters, honest).secret;
        const SharedKey key = kem.decapsulate(join(honest, parameters));
        for (std::size_t i = 0; i < parameters.digits; ++i) {
            for (const mpz_class& root : Integers{paper.n - 1, mixed}) {
                Integers v = honest;
                v[i] = v[i] * root % paper.n;
                // The secret shows no parity, and the key is bound to the ciphertext.
                CHECK(open(receiver, parameters, v).secret == secret);
                CHECK_FALSE(ct::declassify(
                    ct::equal(kem.decapsulate(join(v, parameters)).view(), key.view())));
            }
        }
    }
    CHECK(parities.size() == 4);
}

TEST_CASE("each v_i must be in range, and counts towards the secret") {
    const Parameters parameters{2050, 8}; // leaves room for a second spelling of each element
    const Paper paper(parameters, stored_primes(1025), 4);
    const Receiver receiver(parameters, paper.key);
    const Integers honest = paper.ciphertext(paper.n / 3);
    const SecretBytes secret = open(receiver, parameters, honest).secret;
    for (std::size_t i = 0; i < parameters.digits; ++i) {
        Integers v = honest;
        for (const mpz_class& forgery : Integers{0, paper.n, honest[i] + paper.n}) {
            v[i] = forgery;
            CHECK_FALSE(ct::declassify(open(receiver, parameters, v).accepted));
        }
        for (const mpz_class& forgery : Integers{1, paper.n - 1, honest[i] * 2 % paper.n}) {
            v[i] = forgery;
            CHECK(open(receiver, parameters, v).secret != secret);
        }
    }
}

TEST_CASE("a damaged secret key is refused") {
    const Parameters parameters{2048, 8};
    const Integers primes = stored_primes(1024);
    const mpz_class& p = primes[0];
    const auto next_prime = [](mpz_class from, int modulo_4) {
        do {
            mpz_nextprime(from.get_mpz_t(), from.get_mpz_t());
        } while (from % 4 != modulo_4);
        return from;
    };
    const mpz_class unsafe = next_prime(p, 3);
    for (const mpz_class& bad : Integers{0, 7, p - 1, p + 2, p / 2, primes[1]}) {
        for (const Integers& pair : {Integers{bad, primes[1]}, Integers{primes[1], bad}}) {
            CHECK(fault_of([&] { Receiver(parameters, secret_key(parameters, pair, 0)); }) ==
                  Fault::bad_input);
        }
    }
    // A key of the right form may load and run whatever its factors, but gives no public key.
    const mpz_class composite = (two_to(521) - 1) * next_prime(two_to(503) - two_to(400), 1);
    const Bytes ciphertext(parameters.ciphertext_size(), 1);
    for (const mpz_class& bad : Integers{unsafe, composite}) {
        for (const Integers& pair : {Integers{bad, primes[1]}, Integers{primes[1], bad}}) {
            const Receiver receiver(parameters, secret_key(parameters, pair, 0));
            CHECK(receiver.decapsulate(std::array{ByteView(ciphertext)}).at(0).secret.size() ==
                  parameters.element_size());
            CHECK(fault_of([&] { (void)receiver.public_key(); }) == Fault::bad_input);
        }
    }
    // Safe primes of the right length, but their product is short.
    CHECK(fault_of([] {
              Receiver({16, 1}, secret_key({16, 1}, {167, 179}, 0));
          }) == Fault::bad_input);
}

TEST_CASE("a damaged public key is refused") {
    const Parameters parameters{2050, 8};
    const Integers primes = stored_primes(1025);
    const Paper paper(parameters, primes, 5);
    const auto fault = [&](const Integers& key) {
        return fault_of([&] { Sender(parameters, join(key, parameters)); });
    };
    const mpz_class& n = paper.n;
    CHECK_FALSE(fault({n, paper.g, paper.u}));
    const mpz_class multiple = n - n % (4 * 997) + 997;
    for (const mpz_class& bad :
         Integers{0, 1, n + 1, n + 2, primes[0], primes[0] * primes[0], multiple}) {
        CHECK(fault({bad, 256, 256}) == Fault::bad_input);
    }
    const mpz_class outside = Paper::chinese({4, primes[1] - 4}, primes);
    const mpz_class half_trivial = Paper::chinese({4, 1}, primes);
    for (const mpz_class& bad :
         Integers{0, 1, n - 1, n, paper.g + n, primes[0], outside, half_trivial}) {
        CHECK(fault({n, bad, paper.u}) == Fault::bad_input);
        CHECK(fault({n, paper.g, bad}) == Fault::bad_input);
    }
}

TEST_CASE("sizes are bounded, and every digit has 128 bits") {
    for (const std::string good : {"2048x1", "2048x8", "2050x7", "3072x12", "15360x60"}) {
        CHECK(find_stored_scheme("hashed-elgamal:" + good).name() == "hashed-elgamal:" + good);
    }
    // 2306x9 has eight digits of 129 bits, and a top one of 121.
    for (const std::string bad :
         {"2046x1", "2049x1", "15362x1", "2048x0", "2048x9", "2306x9", "15360x61",
          "2048x4294967295", "2048", "x8", "2048x", "2048x8x", "2048x-1"}) {
        INFO(bad);
        CHECK(fault_of([&] { (void)find_scheme("hashed-elgamal:" + bad); }) == Fault::usage);
    }
    CHECK(fault_of([] { (void)find_stored_scheme("hashed-elgamal:02048x8"); }) == Fault::bad_input);
    CHECK(find_scheme("hashed-elgamal:3072x1").info().tier == Tier::recommended);
    CHECK(find_scheme("hashed-elgamal:3072x2").info().tier == Tier::experimental);
}

} // namespace pkx::test
