// What every scheme in the table must do. PKX_TEST_SCHEMES narrows the run to names with a prefix.
#include "schemes/kem.hpp"
#include "schemes/registry.hpp"
#include "schemes/signature.hpp"
#include "support/test.hpp"

#include <cstdlib>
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

const KeyPair& keys_of(const Scheme& scheme, std::uint64_t seed = 0) {
    static std::map<std::pair<std::string, std::uint64_t>, KeyPair> made;
    const auto id = std::pair(scheme.name(), seed);
    if (!made.contains(id)) {
        Rng rng = seeded(seed);
        made.emplace(id, generate_keys(scheme, rng));
    }
    return made.at(id);
}

void for_each_kem(const std::function<void(const Scheme&, const KeyPair&)>& check) {
    for_each_scheme([&](const Scheme& scheme) {
        if (scheme.info().ciphertext_bytes != 0) check(scheme, keys_of(scheme));
    });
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

} // namespace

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

TEST_CASE("encapsulations round-trip, singly and in batches") {
    for_each_kem([](const Scheme& scheme, const KeyPair& keys) {
        Rng rng = seeded(2);
        const Decapsulator receiver(keys.secret_key);
        const auto sent = Encapsulator(keys.public_key).encapsulate(3, rng);
        REQUIRE(sent.size() == 3);
        CHECK(sent[0].ciphertext.size() == scheme.info().ciphertext_bytes);
        CHECK_FALSE(same(sent[0].key, sent[1].key));
        CHECK(same(receiver.decapsulate(sent[1].ciphertext), sent[1].key));

        const Bytes junk(scheme.info().ciphertext_bytes, 0xff);
        const std::vector<ByteView> batch{sent[0].ciphertext, junk, sent[2].ciphertext};
        const auto received = receiver.decapsulate(batch);
        CHECK(same(received[0], sent[0].key));
        CHECK(same(received[1], receiver.decapsulate(junk)));
        CHECK(same(received[2], sent[2].key));
    });
}

TEST_CASE("a changed ciphertext or another key gives an unrelated key") {
    for_each_kem([](const Scheme& scheme, const KeyPair& keys) {
        Rng rng = seeded(3);
        const Encapsulation sent = Encapsulator(keys.public_key).encapsulate(rng);
        const Decapsulator receiver(keys.secret_key);
        for (const std::size_t position : positions_in(sent.ciphertext.size())) {
            Bytes changed = sent.ciphertext;
            changed[position] ^= 1U << (position % 8);
            CHECK_FALSE(same(receiver.decapsulate(changed), sent.key));
        }
        CHECK(fault_of([&] { (void)receiver.decapsulate(ByteView(sent.ciphertext).subspan(1)); }) ==
              Fault::bad_input);

        // Under the right fingerprint, so that only the scheme itself can tell the keys apart.
        const SecretKey other(scheme, to_secret_bytes(keys_of(scheme, 1).secret_key.bytes()),
                              keys.public_key.fingerprint());
        CHECK_FALSE(same(Decapsulator(other).decapsulate(sent.ciphertext), sent.key));
    });
}

TEST_CASE("every back end and thread count gives the same bytes") {
    for_each_kem([](const Scheme& /*scheme*/, const KeyPair& keys) {
        const auto encapsulate = [&] {
            Rng rng = seeded(4);
            return Encapsulator(keys.public_key).encapsulate(rng);
        };
        const Encapsulation expected = encapsulate();
        std::size_t threads = 1;
        for (const Backend backend : available_backends()) {
            INFO(name_of(backend));
            const ScopedSettings scope(backend, threads++);
            CHECK(keys.secret_key.public_key().fingerprint() == keys.public_key.fingerprint());
            CHECK(encapsulate().ciphertext == expected.ciphertext);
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
