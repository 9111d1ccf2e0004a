#include "schemes/registry.hpp"
#include "stream/key_wrap.hpp"
#include "support/test.hpp"

namespace pkx::test {
namespace {

bool opens_to(const std::optional<FileKey>& found, const FileKey& expected) {
    return found && std::ranges::equal(found->view(), expected.view());
}

std::optional<FileKey> unwrap(const std::vector<Stanza>& stanzas, const KeyPair& keys) {
    return unwrap_file_key(Header::decode(Header{stanzas}.encode()), Decapsulator(keys.secret_key));
}

} // namespace

TEST_CASE("each recipient of a mixed header opens it, and nobody else") {
    Rng rng = seeded(1);
    const auto file_key = rng.draw<FileKey>();
    std::vector<KeyPair> keys;
    std::vector<Stanza> stanzas{{"from-the-future:1", {{{1, 2, 3}, {}}}}};
    for (std::size_t i = 0; i < 20; ++i) {
        keys.push_back(generate_keys(find_scheme(i == 3 ? "smes:7" : "cs"), rng));
        stanzas.push_back(make_stanza(Encapsulator(keys.back().public_key), file_key, rng));
    }
    for (const KeyPair& each : keys) CHECK(opens_to(unwrap(stanzas, each), file_key));
    CHECK_FALSE(unwrap(stanzas, generate_keys(find_scheme("cs"), rng)).has_value());
}

TEST_CASE("either of two encapsulations is enough") {
    Rng rng = seeded(2);
    const auto file_key = rng.draw<FileKey>();
    const KeyPair keys = generate_keys(find_scheme("smes:7"), rng);
    const Stanza stanza = make_stanza(Encapsulator(keys.public_key), file_key, rng);
    CHECK(Header{{stanza}}.encode().size() == 4 + stanza_size(find_scheme("smes:7").info()));
    for (const unsigned broken : {1, 2, 3}) {
        Stanza changed = stanza;
        changed.wraps.at(0).encapsulation[0] ^= broken & 1;
        changed.wraps.at(1).encapsulation[0] ^= broken & 2;
        CHECK(opens_to(unwrap({changed}, keys), file_key) == (broken != 3));
    }
}

TEST_CASE("one shared key wraps many file keys without relating them") {
    Rng rng = seeded(3);
    const Encapsulation sent{{}, rng.draw<SharedKey>()};
    const auto other = rng.draw<SharedKey>();
    const auto first = rng.draw<FileKey>();
    const auto second = rng.draw<FileKey>();
    const Stanza stanza = make_stanza("argon2id", {&sent, 1}, first);
    CHECK(opens_to(open_stanza(stanza, {&sent.key, 1}), first));
    CHECK_FALSE(open_stanza(stanza, {&other, 1}).has_value());

    const Bytes a = stanza.wraps[0].wrapped_key;
    const Bytes b = make_stanza("argon2id", {&sent, 1}, second).wraps[0].wrapped_key;
    std::size_t equal_pad_bytes = 0;
    for (std::size_t i = 0; i < FileKey::size; ++i) {
        equal_pad_bytes += (a[16 + i] ^ first.view()[i]) == (b[16 + i] ^ second.view()[i]) ? 1 : 0;
    }
    CHECK(equal_pad_bytes < 4);
    CHECK(fault_of([&] {
              (void)Header::decode(Header{{stanza, stanza}}.encode());
          }) == Fault::bad_input);
}

} // namespace pkx::test
