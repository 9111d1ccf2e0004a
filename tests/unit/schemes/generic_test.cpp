// What every scheme in the table must do. PKX_TEST_SCHEMES narrows the run to names with a prefix.
#include "formats/json.hpp"
#include "schemes/kem.hpp"
#include "schemes/registry.hpp"
#include "schemes/signature.hpp"
#include "support/test.hpp"

#include <cstdlib>
#include <fstream>
#include <map>

namespace pkx::test {
namespace {

void for_each_scheme(const std::function<void(const Scheme&)>& check) {
    const char* prefix = std::getenv("PKX_TEST_SCHEMES");
    for (const std::string& name : listed_scheme_names()) {
        if (prefix != nullptr && !name.starts_with(prefix)) continue;
        INFO(name);
        check(find_scheme(name));
    }
}

/// Finding safe primes takes up to a minute. So all but one key take theirs from a stored key, and
/// draw afresh only the seed that follows them.
SecretBytes new_secret(const Scheme& scheme, std::uint64_t seed) {
    Rng rng = seeded(seed);
    std::string name = scheme.name();
    if (!name.starts_with("hashed-elgamal:") || (name.ends_with(":2048x8") && seed == 0)) {
        return scheme.generate_secret(rng, Progress::ignored());
    }
    std::ranges::replace(name, ':', '-');
    std::ifstream file(PKX_TEST_DATA "/format-1/files/" + name + ".key");
    const std::string text(std::istreambuf_iterator<char>(file), {});
    const JsonObject stored = read_json_object(text);
    SecretBytes secret = to_secret_bytes(stored.object.body.view().subspan(sizeof(Fingerprint)));
    rng.fill(std::span(secret).last(Seed::size));
    return secret;
}

const KeyPair& keys_of(const Scheme& scheme, std::uint64_t seed = 0) {
    static std::map<std::pair<std::string, std::uint64_t>, KeyPair> made;
    const auto id = std::pair(scheme.name(), seed);
    if (!made.contains(id)) made.emplace(id, complete_keys(scheme, new_secret(scheme, seed)));
    return made.at(id);
}

void for_each_kem(const std::function<void(const Scheme&, const KeyPair&)>& check) {
    for_each_scheme([&](const Scheme& scheme) {
        if (scheme.info().ciphertext_bytes != 0) check(scheme, keys_of(scheme));
    });
}

std::vector<Encapsulation> encapsulate_to(const KeyPair& keys, std::size_t count) {
    Rng rng = seeded(2);
    return Encapsulator(keys.public_key).encapsulate(count, rng);
}

/// Made once, since the larger groups take most of a second over it.
const std::vector<Encapsulation>& two_sent_to(const KeyPair& keys) {
    static std::map<const KeyPair*, std::vector<Encapsulation>> made;
    if (!made.contains(&keys)) made.emplace(&keys, encapsulate_to(keys, 2));
    return made.at(&keys);
}

bool same(const SharedKey& a, const SharedKey& b) {
    return ct::declassify(ct::equal(a.view(), b.view()));
}

/// The first and last byte, and some spread between them.
std::vector<std::size_t> positions_in(std::size_t size) {
    std::vector<std::size_t> positions;
    for (std::size_t i = 0; i <= 10; ++i) positions.push_back(i * (size - 1) / 10);
    return positions;
}

/// One bit changed in many places; and each end swapped for that of `other`, which in a group of
/// 32-byte elements leaves every element valid.
std::vector<Bytes> changes_to(const Bytes& ciphertext, const Bytes& other) {
    std::vector<Bytes> changed;
    for (const std::size_t position : positions_in(ciphertext.size())) {
        changed.emplace_back(ciphertext)[position] ^= 1U << (position % 8);
    }
    constexpr std::size_t end = 32;
    copy_bytes(ByteView(other).first(end), changed.emplace_back(ciphertext));
    copy_bytes(ByteView(other).last(end), std::span(changed.emplace_back(ciphertext)).last(end));
    return changed;
}

/// In ElGamal, any elements of the group make a ciphertext, of some other secret. X-Wing gives no
/// verdict either, since it rejects by deriving another secret.
bool gives_no_verdict(const Scheme& scheme) {
    return std::ranges::any_of(std::array{"hashed-elgamal:", "elgamal:", "calc:same-r-", "xwing"},
                               [&](const char* start) { return scheme.name().starts_with(start); });
}

} // namespace

TEST_CASE("every listed name makes the scheme of that name") {
    for (const std::string& name : listed_scheme_names()) CHECK(find_scheme(name).name() == name);
}

TEST_CASE("names are canonical, and a secret key rebuilds its public key") {
    for_each_scheme([](const Scheme& scheme) {
        CHECK(&find_stored_scheme(scheme.name()) == &scheme);
        CHECK((scheme.info().security_bits >= 112 || scheme.info().tier == Tier::weak));
        const KeyPair& keys = keys_of(scheme);
        CHECK(std::ranges::equal(keys.secret_key.public_key().bytes(), keys.public_key.bytes()));
    });
}

TEST_CASE("a secret key of the wrong length is refused") {
    for_each_scheme([](const Scheme& scheme) {
        Bytes secret = to_bytes(keys_of(scheme).secret_key.bytes());
        secret.push_back(0);
        for (const std::size_t size : {secret.size(), secret.size() - 2, std::size_t{0}}) {
            CHECK(fault_of([&] { (void)scheme.derive_public(ByteView(secret).first(size)); }) ==
                  Fault::bad_input);
        }
    });
}

TEST_CASE("encapsulations round-trip in a batch, beside one that is rejected") {
    for_each_kem([](const Scheme& scheme, const KeyPair& keys) {
        const Decapsulator receiver(keys.secret_key);
        const auto& sent = two_sent_to(keys);
        REQUIRE(sent.size() == 2);
        CHECK(sent[0].ciphertext.size() == scheme.info().ciphertext_bytes);
        CHECK_FALSE(same(sent[0].key, sent[1].key));

        const Bytes junk(scheme.info().ciphertext_bytes, 0xff);
        const std::vector<ByteView> batch{sent[0].ciphertext, junk, sent[1].ciphertext};
        const auto received = receiver.decapsulate(batch);
        CHECK(same(received[0], sent[0].key));
        CHECK(same(received[1], receiver.decapsulate(junk)));
        CHECK_FALSE(same(received[1], sent[0].key));
        CHECK(same(received[2], sent[1].key));
        CHECK(fault_of([&] { (void)receiver.decapsulate(ByteView(junk).subspan(1)); }) ==
              Fault::bad_input);
    });
}

// Decapsulator hashes the ciphertext into the key, which would hide a scheme that checks nothing.
TEST_CASE("the scheme itself notices a changed ciphertext") {
    for_each_kem([](const Scheme& scheme, const KeyPair& keys) {
        const auto& sent = two_sent_to(keys);
        const std::vector<Bytes> changed = changes_to(sent[0].ciphertext, sent[1].ciphertext);
        const Bytes junk(scheme.info().ciphertext_bytes, 0xff);
        std::vector<ByteView> batch(changed.begin(), changed.end());
        batch.insert(batch.end(), {junk, sent[0].ciphertext});
        const auto received = scheme.decapsulator(keys.secret_key.bytes())->decapsulate(batch);

        const auto is_accepted = [&](std::size_t i) {
            return ct::declassify(received[i].accepted);
        };
        for (std::size_t i = 0; i < changed.size(); ++i) {
            CAPTURE(i);
            if (gives_no_verdict(scheme)) {
                CHECK((!is_accepted(i) || received[i].secret != received.back().secret));
            } else {
                CHECK_FALSE(is_accepted(i));
            }
        }
        if (scheme.name() != "xwing") CHECK_FALSE(is_accepted(changed.size()));
        CHECK(is_accepted(changed.size() + 1));
    });
}

TEST_CASE("another key gives an unrelated key") {
    for_each_kem([](const Scheme& scheme, const KeyPair& keys) {
        const Encapsulation& sent = two_sent_to(keys)[0];
        // Under the right fingerprint, so that only the scheme itself can tell the keys apart.
        const SecretKey other(scheme, new_secret(scheme, 1), keys.public_key.fingerprint());
        CHECK_FALSE(same(Decapsulator(other).decapsulate(sent.ciphertext), sent.key));
    });
}

TEST_CASE("every back end and thread count gives the same bytes") {
    // The other tests cover the settings that the program started with.
    std::vector<Backend> others = available_backends();
    if (others.size() > 1) std::erase(others, backend());
    for_each_kem([&](const Scheme& /*scheme*/, const KeyPair& keys) {
        const Encapsulation expected = std::move(encapsulate_to(keys, 1)[0]);
        std::size_t threads = thread_count() == 1 ? 2 : 1;
        for (const Backend other : others) {
            INFO(name_of(other));
            const ScopedSettings scope(other, std::exchange(threads, threads + 2));
            CHECK(keys.secret_key.public_key().fingerprint() == keys.public_key.fingerprint());
            CHECK(encapsulate_to(keys, 1)[0].ciphertext == expected.ciphertext);
            CHECK(
                same(Decapsulator(keys.secret_key).decapsulate(expected.ciphertext), expected.key));
        }
    });
}

TEST_CASE("a signature binds its message, its key and each of its bytes") {
    for_each_scheme([](const Scheme& scheme) {
        if (!scheme.info().serves(Use::sign)) return;
        Rng rng = seeded(5);
        const Digest message = Hash("test").add("message").digest();
        const Bytes signature = Signer(keys_of(scheme).secret_key).sign(message, rng);
        const Verifier verifier(keys_of(scheme).public_key);
        CHECK(verifier.verify(message, signature));
        CHECK_FALSE(verifier.verify(Hash("test").add("another").digest(), signature));
        CHECK_FALSE(Verifier(keys_of(scheme, 1).public_key).verify(message, signature));
        CHECK_FALSE(verifier.verify(message, ByteView(signature).subspan(1)));
        for (const std::size_t position : positions_in(signature.size())) {
            Bytes changed = signature;
            changed[position] ^= 1U << (position % 8);
            CHECK_FALSE(verifier.verify(message, changed));
        }
    });
}

} // namespace pkx::test
