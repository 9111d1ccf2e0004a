// The elgamal family: its names, its parameters, and what its keys and signatures promise.
#include "schemes/elgamal/keys.hpp"
#include "schemes/elgamal/signature.hpp"
#include "schemes/registry.hpp"
#include "schemes/signature.hpp"
#include "support.hpp"

#include <numeric>
#include <set>

namespace pkx::test {
namespace {

/// e and pi in fixed point, with far more bits than the rules read.
constexpr std::size_t fraction_bits = 2048;

mpz_class fixed_e() {
    mpz_class sum = 0;
    mpz_class term = mpz_class(1) << fraction_bits;
    for (unsigned n = 1; term != 0; term /= n++) sum += term;
    return sum;
}

mpz_class fixed_arctangent_of_inverse(int x) {
    mpz_class sum = 0;
    mpz_class power = (mpz_class(1) << fraction_bits) / x;
    for (unsigned n = 1; power != 0; n += 2, power /= -x * x) sum += power / n;
    return sum;
}

mpz_class fixed_pi() {
    return 16 * fixed_arctangent_of_inverse(5) - 4 * fixed_arctangent_of_inverse(239);
}

/// The first prime from `start` that is `residue` modulo `step` and passes `test`.
mpz_class first_prime(const mpz_class& start, const mpz_class& residue, const mpz_class& step,
                      const std::function<bool(const mpz_class&)>& test) {
    mpz_class candidate = start + ((residue - start) % step + step) % step;
    while (!test(candidate) || !tower::is_prime(candidate)) candidate += step;
    return candidate;
}

KeyPair keys_of(const std::string& parameters) {
    Rng rng = seeded(1);
    return generate_keys(find_scheme("elgamal:" + parameters), rng);
}

} // namespace

TEST_CASE("every named set is valid") {
    CHECK(named_tori().size() == 15);
    for (const TorusParameters& set : named_tori()) {
        INFO(set.name);
        CHECK(tower::is_prime(set.q));
        CHECK(tower::is_prime(set.l));
        CHECK(tower::suits_tower(set.q, set.n / 6));
        CHECK(torus_order(set.n, set.q) % set.l == 0);
        const bool is_in_paper = set.name != "t30-q128" && set.name != "t6-q1024";
        CHECK(find_scheme("elgamal:" + set.name).info().tier ==
              (is_in_paper ? Tier::weak : Tier::experimental));
    }
}

TEST_CASE("t30-q128 follows from its rule") {
    mpz_class q = mpz_class(1) << 128;
    while (q % 9 != 2 || q % 11 != 7) --q;
    while (!tower::is_prime(q) || !tower::is_prime(torus_order(30, q))) q -= 99;
    CHECK(find_torus("t30-q128")->q == q);
}

TEST_CASE("the T6 sets follow from their rule") {
    for (const auto& [q_bits, l_bits] : {std::pair(176, 160), std::pair(1024, 320)}) {
        const mpz_class l = first_prime(fixed_e() >> (fraction_bits + 2 - l_bits), 1, 6,
                                        [](const mpz_class&) { return true; });
        mpz_class root = 0;
        for (mpz_class base = 2; torus_order(6, root) % l != 0; ++base) {
            const mpz_class sixth = (l - 1) / 6;
            mpz_powm(root.get_mpz_t(), base.get_mpz_t(), sixth.get_mpz_t(), l.get_mpz_t());
        }
        const mpz_class q = first_prime(fixed_pi() >> (fraction_bits + 2 - q_bits),
                                        std::min<mpz_class>(root, l + 1 - root), l,
                                        [](const mpz_class& value) { return value % 9 == 2; });
        const TorusParameters set = find_torus("t6-q" + std::to_string(q_bits)).value();
        CHECK(set.l == l);
        CHECK(set.q == q);
    }
}

TEST_CASE("a spelled set has one name, and is validated") {
    const std::string l = find_torus("t30-q32")->l.get_str();
    CHECK(find_scheme("elgamal:t30-2229155309-" + l).name() == "elgamal:t30-q32");

    const auto has_prime_order = [](const mpz_class& q) {
        return tower::suits_tower(q, 5) && tower::is_prime(torus_order(30, q));
    };
    for (const auto& [bits, tier] :
         {std::pair(80, Tier::weak), std::pair(100, Tier::experimental)}) {
        const mpz_class q = first_prime(mpz_class(1) << bits, 1, 2, has_prime_order);
        const std::string name = "elgamal:t30-" + q.get_str();
        CHECK(find_scheme(name + "-" + torus_order(30, q).get_str()).name() == name);
        CHECK(find_stored_scheme(name).info().tier == tier);
    }

    const auto cause_of = [](const std::string& parameters) -> std::string {
        try {
            return find_scheme("elgamal:" + parameters).name();
        } catch (const Error& error) {
            return error.fault() == Fault::usage ? error.cause() : "another fault";
        }
    };
    const std::vector<std::pair<std::string, std::string>> refusals{
        {"t30-29", "q must have"},
        {"t30-" + std::string(80, '1'), "q must have"},
        {"t30-2229155311", "q must be prime"},
        {"t30-2147483647", "modulo 9"},
        {"t30-2229155309", "l must be prime"},
        {"t30-2229155309-31", "l must have"},
        {"t30-2527138379-" + l, "l must divide"},
        {"t30-02229155309-" + l, "unknown scheme"},
        {"t30-2229155309-", "unknown scheme"},
        {"t30-2229155309- " + l, "unknown scheme"},
        {"t30-" + std::string(100'000, '7'), "unknown scheme"},
        {"t30-", "unknown scheme"}};
    for (const auto& [parameters, cause] : refusals) {
        INFO(cause_of(parameters));
        CHECK(cause_of(parameters).find(cause) != std::string::npos);
    }
}

TEST_CASE("keys, ciphertexts, signatures and hashed elements are as documented") {
    // From a second implementation, in plain integers, of docs/schemes/tori.md.
    const std::vector<std::pair<std::string, std::string>> digests{
        {"t30-q32", "d085e4f8bbbee1828a1b322a43af610a1b735339cfe5f77d229fe85f05d9339f"},
        {"t30-q64", "ce686b9af3b750169a11a00bf8f0572a646861ce585b69b56c3e53523e0e481c"},
        {"t30-q128", "ab8abf765a815f5775f7b4222beecee14341d085fa11d4d1c9418e8f57920edf"},
        {"t6-q176", "9cbc0cb15f83244667b03ed349e09630388943f3af33d7ef9966e0c86e8a456c"},
        {"t6-q1024", "b5d68af40e8953ca99a9201b7dc51095284065a467420ac1c2b7997a507e1ec2"}};
    Bytes seed(32);
    std::iota(seed.begin(), seed.end(), 0);
    for (const auto& [parameters, digest] : digests) {
        const Scheme& scheme = find_scheme("elgamal:" + parameters);
        const Torus& group = *std::get<const Torus*>(elgamal::group_of(scheme));
        Rng rng = seeded(1);
        const Buffer key = scheme.derive_public(seed);
        const RawEncapsulation sent = scheme.encapsulator(key.view())->encapsulate(1, rng).front();
        Hash all = Hash("test").add(key.view()).add(sent.ciphertext).add(sent.secret);
        all.add(scheme.signer(seed)->sign({}, rng));
        all.add(encoded(group, group.hash_to_element(Hash("test"))));
        CHECK(to_hex(all.digest()) == digest);
    }
}

TEST_CASE("each use of a key has its own exponent") {
    const KeyPair keys = keys_of(GENERATE("ristretto255", "t30-q128", "t6-q176"));
    elgamal::visit_group(keys.public_key.scheme(), [&](const auto& group) {
        std::set<Bytes> elements{
            encoded(group, elgamal::public_element(group, keys.public_key, Use::sign))};
        for (const Use use : {Use::encrypt, Use::tally, Use::agree}) {
            const auto element = elgamal::public_element(group, keys.public_key, use);
            const auto exponent = elgamal::secret_exponent(group, keys.secret_key, use);
            CHECK(same(group, group.power(group.generator(), exponent), element));
            elements.insert(encoded(group, element));
        }
        CHECK(elements.size() == 4);

        Buffer bytes(keys.public_key.bytes());
        group.encode(group.identity(), bytes.mutable_view().last(group.encoded_size()));
        const PublicKey broken(keys.public_key.scheme(), std::move(bytes));
        CHECK(fault_of([&] { (void)Verifier(broken); }) == Fault::bad_input);
    });
    CHECK(fault_of([] { (void)elgamal::group_of(find_scheme("ed25519")); }) == Fault::usage);
}

TEST_CASE("a nonce depends on the message and on fresh randomness") {
    const KeyPair keys = keys_of("t6-q176");
    std::set<Bytes> commitments;
    for (const std::uint8_t message : Bytes{0, 1}) {
        for (const std::uint64_t seed : {0, 1}) {
            Rng rng = seeded(seed);
            Bytes signature = Signer(keys.secret_key).sign(Digest{message}, rng);
            signature.resize(keys.public_key.scheme().info().ciphertext_bytes);
            commitments.insert(signature);
        }
    }
    CHECK(commitments.size() == 4);
}

TEST_CASE("a signature with e + l in place of e is refused") {
    const KeyPair keys = keys_of("t30-q32");
    const Torus& group = *std::get<const Torus*>(elgamal::group_of(keys.public_key.scheme()));
    const mpz_class& q = group.parameters().q;
    const Tower tower(q, tower::shape_for(q, 5));
    Rng rng = seeded(2);
    const auto pair = group.decode_pair(Signer(keys.secret_key).sign({}, rng)).value();
    for (const int multiple : {0, 1}) {
        const mpz_class e = tower::integer_of(pair.second) + multiple * group.parameters().l;
        Symbols point(tower.modulus(), 10);
        tower::Theta(tower).compress(point.at(0), pair.first,
                                     symbols_of(tower, {e % q, e / q % q}).at(0));
        Bytes signature(group.pair_size());
        point.pack(signature);
        tower::write_integer(MutableByteView(signature).subspan(group.encoded_size()), e / q / q);
        CHECK(Verifier(keys.public_key).verify({}, signature) == (multiple == 0));
    }
}

TEST_CASE("signing draws again when e lands on the missing conic") {
    const Torus group(toy_t30());
    Rng rng = seeded(3);
    const Scalar a = group.scalars().random(rng);
    const elgamal::Signing<Torus> signer(group, a);
    const elgamal::Verifying<Torus> verifier(group, power(group, group.generator(), a));
    for (int i = 0; i < 300; ++i) REQUIRE(verifier.verify({}, signer.sign({}, rng))); // 1 in 28 do
}

} // namespace pkx::test
