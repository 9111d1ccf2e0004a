#include "schemes/registry.hpp"
#include "stream/header.hpp"
#include "support/test.hpp"

namespace pkx::test {
namespace {

bool opens_to(const std::optional<FileKey>& found, const FileKey& expected) {
    return found && std::ranges::equal(found->view(), expected.view());
}

Header with_stanzas(const std::vector<Stanza>& stanzas) {
    ByteWriter writer;
    writer.count(stanzas.size());
    for (const Stanza& stanza : stanzas) {
        writer.text(stanza.scheme).count(stanza.wraps.size());
        for (const Wrap& each : stanza.wraps)
            writer.blob(each.encapsulation).blob(each.wrapped_key);
    }
    return Header::decode(writer.view());
}

} // namespace

TEST_CASE("each recipient of a mixed header opens it, and nobody else") {
    Rng rng = seeded(1);
    const auto file_key = rng.draw<FileKey>();
    std::vector<KeyPair> keys;
    std::vector<Encapsulator> recipients;
    for (std::size_t i = 0; i < 21; ++i) {
        keys.push_back(generate_keys(find_scheme(i == 3 ? "smes:7" : "cs"), rng));
        recipients.emplace_back(keys.back().public_key);
    }
    recipients.pop_back();
    std::vector<Stanza> stanzas = Header(file_key, recipients, rng).stanzas();
    stanzas.insert(stanzas.begin(), {"from-the-future:1", {{{1, 2, 3}, {}}}});
    const Header header = with_stanzas(stanzas);
    for (std::size_t i = 0; i < recipients.size(); ++i) {
        CHECK(opens_to(header.unwrap(Decapsulator(keys[i].secret_key)), file_key));
    }
    CHECK_FALSE(header.unwrap(Decapsulator(keys.back().secret_key)).has_value());
}

TEST_CASE("either of two encapsulations is enough") {
    Rng rng = seeded(2);
    const auto file_key = rng.draw<FileKey>();
    const KeyPair keys = generate_keys(find_scheme("smes:7"), rng);
    const Encapsulator recipient(keys.public_key);
    const Decapsulator receiver(keys.secret_key);
    const Header header(file_key, {&recipient, 1}, rng);
    for (const unsigned broken : {1, 2, 3}) {
        std::vector<Stanza> stanzas = header.stanzas();
        stanzas[0].wraps.at(0).encapsulation[0] ^= broken & 1;
        stanzas[0].wraps.at(1).encapsulation[0] ^= broken & 2;
        CHECK(opens_to(with_stanzas(stanzas).unwrap(receiver), file_key) == (broken != 3));
    }
}

TEST_CASE("one passphrase key wraps many file keys without relating them") {
    Rng rng = seeded(3);
    const Argon2Parameters cheap{.memory_kib = 8, .passes = 1};
    const PassphraseKey key(bytes_of(std::string_view("right")), cheap);
    const auto first = rng.draw<FileKey>();
    const auto second = rng.draw<FileKey>();
    const Header header(first, {}, rng, &key);
    CHECK(opens_to(header.unwrap(key), first));
    CHECK_FALSE(
        header.unwrap(PassphraseKey(bytes_of(std::string_view("wrong")), cheap)).has_value());

    const Bytes a = header.stanzas()[0].wraps[0].wrapped_key;
    const Bytes b = Header(second, {}, rng, &key).stanzas()[0].wraps[0].wrapped_key;
    std::size_t equal_pad_bytes = 0;
    for (std::size_t i = 0; i < FileKey::size; ++i) {
        equal_pad_bytes += (a[16 + i] ^ first.view()[i]) == (b[16 + i] ^ second.view()[i]) ? 1 : 0;
    }
    CHECK(equal_pad_bytes < 4);
    CHECK(fault_of([&] {
              with_stanzas({header.stanzas()[0], header.stanzas()[0]});
          }) == Fault::bad_input);
}

} // namespace pkx::test
