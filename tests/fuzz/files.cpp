// The bodies of keys, headers and signatures, and what each scheme makes of them.
#include "formats/envelope.hpp"
#include "formats/types/types.hpp"
#include "fuzz/bodies.hpp"
#include "fuzz/fuzzer.hpp"
#include "schemes/registry.hpp"
#include "schemes/signature.hpp"
#include "stream/cobblestone.hpp"
#include "stream/key_wrap.hpp"
#include "stream/passphrase.hpp"

#include <map>

namespace pkx::fuzz {
namespace {

/// Null for a scheme too slow to fuzz. Each family's code is the same at every size.
const KeyPair* keys_of(const std::string& name) {
    static const auto made = [] {
        std::map<std::string, KeyPair> keys;
        Rng rng = fixed_rng();
        for (const char* each :
             {"xwing", "cs:ristretto255", "linear-cs:ristretto255", "fast-short-cs:ffdhe2048",
              "hashed-elgamal:2048x8", "smes:7", "elgamal:ristretto255", "elgamal:t30-q32",
              "elgamal:t30-q128", "elgamal:t6-q176", "ed25519"}) {
            keys.emplace(each, generate_keys(find_scheme(each), rng));
        }
        return keys;
    }();
    return made.contains(name) ? &made.at(name) : nullptr;
}

void consume_ciphertext(ByteView body, Source& payload) {
    const Header header = Header::decode(body);
    require(std::ranges::equal(header.encode(), body));
    const KeyPair* keys = keys_of(header.stanzas[0].scheme);
    if (keys != nullptr) require(!unwrap_file_key(header, Decapsulator(keys->secret_key)));

    // What follows a true commitment can only be refused.
    Rng rng = fixed_rng();
    MemorySink sealed;
    (void)cobblestone::begin(FileKey(), {}, rng, sealed);
    Bytes forged = to_bytes(sealed.view());
    forged.resize(cobblestone::prefix_size + *payload.size_hint() * 7);
    MemorySource source(forged);
    MemorySink opened;
    PayloadReader(cobblestone::resume(FileKey(), {}, source, 0), source, 0)
        .decrypt(opened, {body.back() * 700U, body.size()});
    std::abort();
}

} // namespace

void consume(ByteView input) {
    MemorySource source(input);
    StoredObject object = unchecked_frame(source);
    const std::string_view type = object.type->name;
    const ByteView body = object.body.view();
    if (type == ciphertext_type) return consume_ciphertext(body, source);

    const KeyPair* keys = keys_of(object.scheme);
    if (keys == nullptr) return;
    const Scheme& scheme = keys->public_key.scheme();
    const ByteView after_fingerprint = body.subspan(std::min(body.size(), sizeof(Fingerprint)));
    Rng rng = fixed_rng();
    if (type == public_key_type) {
        const PublicKey key(scheme, std::move(object.body));
        if (scheme.info().serves(Use::sign)) (void)Verifier(key);
        (void)Encapsulator(key).encapsulate(rng);
    } else if (type == secret_key_type) {
        (void)complete_keys(scheme, to_secret_bytes(after_fingerprint));
    } else if (type == protected_key_type) {
        require(std::ranges::equal(ProtectedKey(scheme, body).encode(), body));
    } else if (type == signature_type) {
        require(!Verifier(keys->public_key).verify({}, after_fingerprint));
    }
}

} // namespace pkx::fuzz
