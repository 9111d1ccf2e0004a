#include "formats/bech32.hpp"
#include "formats/kind.hpp"
#include "support/test.hpp"

namespace pkx::test {
namespace {

using namespace std::string_view_literals;

bool is_precious(std::string_view content) {
    MemorySource source(bytes_of(content));
    return holds_secret(source);
}

} // namespace

TEST_CASE("other tools' secret keys are known, wherever people keep them") {
    for (const std::string_view key : {
             "# created: today\n# public key: age1qq\nAGE-SECRET-KEY-1QQ\n"sv,
             "\xef\xbb\xbf  AGE-PLUGIN-YUBIKEY-1QQ\r\n"sv,
             "\xff\xfe\x41\0G\0E\0-\0S\0E\0C\0R\0E\0T\0-\0K\0E\0Y\0-\0"sv,
             "-----BEGIN OPENSSH PRIVATE KEY-----\nb3Bl\n"sv,
             "-----BEGIN CERTIFICATE-----\nMII\n-----END CERTIFICATE-----\n"
             "-----BEGIN EC PRIVATE KEY-----\n"sv,
             "Bag Attributes\n-----BEGIN ENCRYPTED PRIVATE KEY-----\n"sv,
             "-----BEGIN PGP PRIVATE KEY BLOCK-----\n"sv,
             "PuTTY-User-Key-File-3: ssh-ed25519\n"sv,
             "# key\nAGE-SECRET-KEY-1QQ\n\0\0\0"sv,
             "# mine\n{\"format\": \"pkx\",\n\"type\": \"secret-key\"}"sv,
         }) {
        CHECK(is_precious(key));
    }
    for (const std::string_view other : {
             ""sv,
             "Keys look like AGE-SECRET-KEY-1...\n"sv,
             "-----BEGIN PUBLIC KEY-----\n"sv,
             "ssh-ed25519 AAAAC3 me\n"sv,
             "id_rsa\0\0\0ustar\0\n-----BEGIN RSA PRIVATE KEY-----\n"sv,
         }) {
        CHECK_FALSE(is_precious(other));
    }
}

TEST_CASE("a binary secret key is known by more than chance would give") {
    const auto filled = [](std::string_view start, std::size_t size, std::string_view end = {}) {
        return std::string(start).append(size - start.size(), '*').append(end);
    };
    CHECK(is_precious(filled("\x30\x2e\2\1\0\x30\5\6\3\x2b\x65\x70"sv, 48)));
    CHECK(is_precious(filled("\x30\x81\x9b\x30\x57\6\x09\x2a\x86\x48\x86\xf7\x0d\1\5\x0d"sv, 158)));
    CHECK(is_precious(filled("\x94\x58\4\x65\x11\x22\x33\x16"sv, 90, "\xb4\5alice")));
    CHECK_FALSE(is_precious(filled("\x30\x2e\2\1\0\x30"sv, 500)));
    CHECK_FALSE(
        is_precious(filled("\x30\x43\2\1\1\x30\x31\x30\x0d"sv, 69))); // a time stamp's query
    CHECK_FALSE(is_precious(filled("\x94\x58\4\x65\x11\x22\x33\x16"sv, 500)));
}

TEST_CASE("text is recognised after any run of blank lines, and binary only at the start") {
    const auto kind_after_blanks = [](std::string_view start) {
        const std::string text = std::string(8180, '\n').append(start);
        MemorySource bytes(bytes_of(text));
        PeekSource source(bytes);
        return recognise(source);
    };
    CHECK(kind_after_blanks("-----BEGIN AGE ENCRYPTED FILE-----\n") == FileKind::age_armor);
    CHECK(kind_after_blanks("age-encryption.org/v1\n") == FileKind::unknown);
}

TEST_CASE("what was peeked at is still read, in order and at any offset") {
    const std::string text = "first\n" + std::string(9000, 'x') + "\nlast";
    MemorySource bytes(bytes_of(text));
    PeekSource source(bytes);
    CHECK(source.peek(3) == "fir");
    CHECK(source.peek_line(4) == "firs");
    source.skip(source.peek_line(100).size());
    CHECK(source.size_hint() == text.size() - 6);
    for (const std::size_t offset : {0, 4000, 4093, 8990}) {
        std::string part(200, '\0');
        part.resize(source.random_access()->read_at(offset, mutable_bytes_of(part)));
        CHECK(part == text.substr(6 + offset, 200));
    }
    source.skip(source.peek_line(MiB).size());
    CHECK(source.peek_line(MiB) == "last");
}

TEST_CASE("Bech32 follows BIP 173") {
    for (const char* valid : {"A12UEL5L", "abcdef1qpzry9x8gf2tvdw0s3jn54khce6mua7lmqqqxw",
                              "split1checkupstagehandshakeupstreamerranterredcaperred2y9e3w"}) {
        CHECK(Bech32::decode(valid).value().encode() == valid);
    }
    for (const char* invalid : {"A12uEL5L", "a12UEL5L", "A1G7SGD8", "10a06t8", "x1b4n0q5v",
                                "li1dgmt3", "pzry9x0s0muk", "a12uel5m"}) {
        CHECK_FALSE(Bech32::decode(invalid).has_value());
    }
}

} // namespace pkx::test
