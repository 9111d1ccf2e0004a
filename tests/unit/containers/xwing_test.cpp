#include "schemes/keys.hpp"
#include "schemes/registry.hpp"
#include "schemes/xwing/xwing.hpp"
#include "support/test.hpp"

#include <sodium.h>

namespace pkx::test {
namespace {

Bytes from_hex(std::string_view hex) {
    Bytes bytes(hex.size() / 2);
    REQUIRE(sodium_hex2bin(bytes.data(), bytes.size(), hex.data(), hex.size(), nullptr, nullptr,
                           nullptr) == 0);
    return bytes;
}

struct Vector {
    const char* seed;
    const char* coins;
    const char* secret;
};

/// Connolly, Schwabe and Westerbaan, "X-Wing: general-purpose hybrid post-quantum KEM", appendix C.
/// The secret hashes what the public key and the ciphertext depend on, so they are left out.
constexpr Vector published[] = {
    {"7f9c2ba4e88f827d616045507605853ed73b8093f6efbc88eb1a6eacfa66ef26",
     "3cb1eea988004b93103cfb0aeefd2a686e01fa4a58e8a3639ca8a1e3f9ae57e2"
     "35b8cc873c23dc62b8d260169afa2f75ab916a58d974918835d25e6a435085b2",
     "d2df0522128f09dd8e2c92b1e905c793d8f57a54c3da25861f10bf4ca613e384"},
    {"badfd6dfaac359a5efbb7bcc4b59d538df9a04302e10c8bc1cbf1a0b3a5120ea",
     "17cda7cfad765f5623474d368ccca8af0007cd9f5e4c849f167a580b14aabdef"
     "aee7eef47cb0fca9767be1fda69419dfb927e9df07348b196691abaeb580b32d",
     "f2e86241c64d60f6649fbc6c5b7d17180b780a3f34355e64a85749949c45f150"},
    {"ef58538b8d23f87732ea63b02b4fa0f4873360e2841928cd60dd4cee8cc0d4c9",
     "22a96188d032675c8ac850933c7aff1533b94c834adbb69c6115bad4692d8619"
     "f90b0cdf8a7b9c264029ac185b70b83f2801f2f4b3f70c593ea3aeeb613a7f1b",
     "953f7f4e8c5b5049bdc771d1dffada0dd961477d1a2ae0988baa7ea6898d893f"},
};

} // namespace

TEST_CASE("xwing gives the published answers") {
    const Scheme& scheme = find_scheme("xwing");
    for (const Vector& vector : published) {
        const Bytes seed = from_hex(vector.seed);
        const Buffer key = scheme.derive_public(seed);
        const auto sent = xwing::encapsulate(xwing::kem_half(key.view()), from_hex(vector.coins));
        CHECK(to_hex(sent.secret) == vector.secret);
        const ByteView ciphertext = sent.ciphertext;
        CHECK(to_hex(scheme.decapsulator(seed)->decapsulate({&ciphertext, 1}).at(0).secret) ==
              vector.secret);
    }
}

TEST_CASE("xwing refuses keys and shares that ML-KEM or X25519 must") {
    Rng rng = seeded(1);
    const KeyPair keys = generate_keys(find_scheme("xwing"), rng);
    const Bytes key = to_bytes(xwing::kem_half(keys.public_key.bytes()));
    Bytes unreduced = key;
    unreduced[0] = unreduced[1] = 0xff;
    Bytes low_order = key;
    std::fill_n(low_order.rbegin(), 32, 0);
    for (const Bytes& bad : {unreduced, low_order}) {
        CHECK(fault_of([&] { (void)xwing::encapsulate(bad, rng); }) == Fault::bad_input);
    }
    Bytes ciphertext = xwing::encapsulate(key, rng).ciphertext;
    std::fill_n(ciphertext.rbegin(), 32, 0);
    CHECK_FALSE(ct::declassify(xwing::decapsulate(keys.secret_key.bytes(), ciphertext).accepted));
}

} // namespace pkx::test
