// The whole path of a file: every kind of recipient, in every container and spelling.
#include "containers/keys/passphrase.hpp"
#include "containers/keys/scheme_key.hpp"
#include "containers/keys/x25519.hpp"
#include "containers/signature_file.hpp"
#include "containers/strength.hpp"
#include "schemes/registry.hpp"
#include "support/keys.hpp"
#include "support/test.hpp"

namespace pkx::test {
namespace {

constexpr std::array<FileFormat, 5> all_formats{{{Container::pkx, Format::binary},
                                                 {Container::pkx, Format::json},
                                                 {Container::pkx, Format::armor},
                                                 {Container::age, Format::binary},
                                                 {Container::age, Format::armor}}};
constexpr PassphraseCost cheap{.argon2_memory_kib = 8, .scrypt_log_n = 2};

Identities one_of_each(Rng& rng, KeyHost& host) {
    Identities all = only(age::x25519_identity(random_bytes(rng, 32)));
    for (const char* scheme : {"xwing", "cs", "smes:7"}) {
        all.push_back(
            scheme_identity(generate_keys(find_scheme(scheme), rng).secret_key, {"", host}));
    }
    return all;
}

AskPassphrase asking(KeyHost& host) {
    return [&] { return host.ask_passphrase(""); };
}

/// A recipient that is only its ratings.
struct Rated final : Recipient {
    using Recipient::Recipient;
    Stanza wrap_for_pkx(const FileKey& /*key*/, Rng& /*rng*/) const override { return {}; }
    age::Wrapped wrap_for_age(const age::FileKey& /*key*/, Rng& /*rng*/) const override {
        return {};
    }
};

Verdict verdict_on(std::initializer_list<const char*> schemes) {
    Recipients list;
    for (const char* name : schemes) {
        const SchemeInfo& info = find_scheme(name).info();
        list.push_back(std::make_unique<Rated>(
            RecipientFacts{.kind = name, .tier = info.tier, .quantum_tier = info.quantum_tier}));
    }
    return judge(list);
}

} // namespace

TEST_CASE("each recipient opens a file of any format, and nobody else does") {
    Rng rng = seeded(1);
    FixedHost host;
    const Identities identities = one_of_each(rng, host);
    const Identities strangers = one_of_each(rng, host);
    const RecipientList list = recipients_of(identities);
    const Bytes message = random_bytes(rng, 70'000);
    for (const FileFormat format : all_formats) {
        const Bytes file = encrypted({list, format}, message, rng);
        for (const auto& identity : identities) {
            CHECK((decrypted(file, {&identity, 1}, Rules::age) == message));
            CHECK(list.holders_opened_by(*identity).size() == 1);
        }
        CHECK_FALSE(decrypted(file, strangers).has_value());
    }
    CHECK(list.holders_opened_by(*strangers[0]).empty());
    CHECK(host.questions == 0);
}

TEST_CASE("a file moves between any two formats") {
    Rng rng = seeded(2);
    const Identities key = only(age::x25519_identity(random_bytes(rng, 32)));
    const RecipientList list = recipients_of(key);
    const Bytes message = random_bytes(rng, 64 * KiB);
    for (const FileFormat from : all_formats) {
        const Bytes old_file = encrypted({list, from}, message, rng);
        for (const FileFormat to : all_formats) {
            MemorySource bytes(old_file);
            PeekSource source(bytes);
            const auto reader = read_encrypted_file(source);
            CHECK((reader->format().container == from.container &&
                   reader->format().spelling == from.spelling));
            REQUIRE(reader->unlock(key) == key[0].get());
            MemorySink sink;
            reencrypt_file({list, to}, *reader, sink, rng);
            CHECK((decrypted(sink.view(), key) == message));
        }
    }
}

TEST_CASE("no changed byte of a binary file goes unnoticed") {
    Rng rng = seeded(3);
    const Identities key = only(age::x25519_identity(random_bytes(rng, 32)));
    RecipientList list = recipients_of(key);
    list.add(age::x25519_recipient(random_bytes(rng, 32)));
    const Container container = GENERATE(Container::pkx, Container::age);
    const Bytes file = encrypted({list, {container}}, random_bytes(rng, 20), rng);
    for (std::size_t at = 0; at < file.size(); ++at) {
        Bytes changed = file;
        changed[at] ^= static_cast<std::uint8_t>(1U << at % 8);
        for (const ByteView bytes : {ByteView(changed), ByteView(file).first(at)}) {
            bool opened = false;
            const auto fault = fault_of([&] { opened = decrypted(bytes, key).has_value(); });
            REQUIRE((fault ? fault == Fault::bad_input : !opened));
        }
    }
}

TEST_CASE("damaged armor releases the chunks before the damage") {
    Rng rng = seeded(4);
    const Identities key = only(age::x25519_identity(random_bytes(rng, 32)));
    const Bytes message = random_bytes(rng, 200'000);
    const Container container = GENERATE(Container::pkx, Container::age);
    const char damage = GENERATE('!', '-', '=', '\0');
    Bytes file = encrypted({recipients_of(key), {container, Format::armor}}, message, rng);
    file[file.size() - 100] = damage;
    if (damage == '\0') file.resize(file.size() - 100);
    MemorySource bytes(file);
    PeekSource source(bytes);
    const auto reader = read_encrypted_file(source);
    REQUIRE(reader->unlock(key) != nullptr);
    MemorySink sink;
    CHECK(fault_of([&] { reader->payload().decrypt(sink); }) == Fault::bad_input);
    CHECK(std::ranges::equal(sink.view(), ByteView(message).first(196'608)));
}

TEST_CASE("a passphrase is asked for once, and only if no key will do") {
    Rng rng = seeded(5);
    FixedHost host;
    const Bytes message{1, 2, 3};
    RecipientList list = list_of(only(passphrase_recipient(asking(host), cheap)));
    Identities identities = only(passphrase_identity(asking(host)));
    for (const FileFormat format : all_formats) {
        const Bytes file = encrypted({list, format}, message, rng);
        CHECK(decrypted(file, identities) == message);
        FixedHost other;
        other.passphrase = "another";
        CHECK_FALSE(decrypted(file, only(passphrase_identity(asking(other)))).has_value());
    }
    CHECK(host.questions == 2);

    identities[0] = passphrase_identity(asking(host));
    identities.push_back(age::x25519_identity(random_bytes(rng, 32)));
    list.add(std::move(identities[1]->recipients()[0]));
    CHECK(decrypted(encrypted({list, {}}, message, rng), identities) == message);
    CHECK(host.questions == 2);
    CHECK(fault_of([&] { encrypted({list, {Container::age}}, message, rng); }) == Fault::usage);
}

TEST_CASE("a large key's stock of encapsulations is used once each") {
    Rng rng = seeded(6);
    const KeyPair keys = generate_keys(find_scheme("smes:7"), rng);
    const auto recipient = scheme_recipient(keys.public_key, 2);
    const auto next = [&] { return recipient->wrap_for_pkx({}, rng).wraps.at(0).encapsulation; };
    CHECK((next() != next()));
    CHECK_THROWS(next());
}

TEST_CASE("a stanza lifted from a pkx file into an age header does not open") {
    Rng rng = seeded(9);
    FixedHost host;
    KeyPair keys = generate_keys(find_scheme("cs"), rng);
    const Stanza stanza = scheme_recipient(keys.public_key)->wrap_for_pkx(rng.draw<FileKey>(), rng);
    ByteWriter body;
    write_wraps(stanza.wraps, body);
    const age::Stanzas lifted{{"pkx", {stanza.scheme}, body.take()}};
    const auto identity = scheme_identity(std::move(keys.secret_key), {"", host});
    CHECK_FALSE(identity->unwrap_age(lifted, Progress::ignored()).has_value());
}

TEST_CASE("trying many keys on many stanzas shows steady progress to the end") {
    struct Recorder final : Progress {
        void expect(std::uint64_t units) override { total = units; }
        void advance(std::uint64_t units) override {
            done += units;
            largest_step = std::max(largest_step, units);
        }
        std::uint64_t total = 0;
        std::uint64_t done = 0;
        std::uint64_t largest_step = 0;
    } progress;
    const ScopedSettings scope(backend(), 1);
    Rng rng = seeded(10);
    FixedHost host;
    const auto keys = [&](std::size_t count) {
        Identities made;
        while (made.size() < count) {
            made.push_back(
                scheme_identity(generate_keys(find_scheme("cs"), rng).secret_key, {"", host}));
        }
        return made;
    };
    const Bytes file = encrypted({recipients_of(keys(20)), {}}, {}, rng);
    MemorySource bytes(file);
    PeekSource source(bytes);
    CHECK(read_encrypted_file(source)->unlock(keys(3), progress) == nullptr);
    CHECK((progress.total == 60 && progress.done == 60 && progress.largest_step <= 8));
}

TEST_CASE("a list is judged by its weakest member, on both ratings") {
    for (const auto& even : {verdict_on({"xwing"}), verdict_on({"cs", "elgamal"}),
                             verdict_on({"cs-smes:12", "cs-smes:14"}), verdict_on({"smes"})}) {
        CHECK_FALSE((even.objection || even.remark));
    }
    for (const auto& lowered : {verdict_on({"xwing", "cs"}), verdict_on({"cs-smes", "xwing"}),
                                verdict_on({"cs", "hashed-elgamal"})}) {
        CHECK((lowered.remark && !lowered.objection));
    }
    for (const auto& undone :
         {verdict_on({"cs-smes", "smes"}), verdict_on({"cs-smes", "cs-smes:9"}),
          verdict_on({"cs-smes:9"}), verdict_on({"cs", "cs-smes"}), verdict_on({"smes", "xwing"}),
          verdict_on({"smes", "hashed-elgamal"}), verdict_on({"xwing", "cs-smes", "cs"})}) {
        CHECK(undone.objection.has_value());
    }
}

TEST_CASE("under age's rules, post-quantum and other keys do not mix") {
    Rng rng = seeded(7);
    FixedHost host;
    const RecipientList list = recipients_of(one_of_each(rng, host));
    CHECK(fault_of([&] {
              encrypted({list, {Container::age}, Rules::age}, {}, rng);
          }) == Fault::usage);
}

TEST_CASE("a signature file binds its signer and its message") {
    Rng rng = seeded(8);
    const KeyPair keys = generate_keys(find_scheme("xwing"), rng);
    const Bytes message = random_bytes(rng, 100);
    MemorySource signed_bytes(message);
    MemorySink file;
    write_signature(keys.secret_key, signed_bytes, Format::json, file, rng);
    const auto matches = [&](const PublicKey& signer, ByteView bytes) {
        MemorySource signature(file.view());
        MemorySource source(bytes);
        return SignatureReader(signature, Signers(signer)).matches(source);
    };
    CHECK(matches(keys.public_key, message));
    CHECK_FALSE(matches(keys.public_key, ByteView(message).first(99)));
    const KeyPair other = generate_keys(find_scheme("xwing"), rng);
    CHECK(fault_of([&] { matches(other.public_key, message); }) == Fault::bad_input);
}

} // namespace pkx::test
