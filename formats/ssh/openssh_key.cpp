#include "formats/ssh/openssh_key.hpp"

#include "formats/ssh/key_cipher.hpp"
#include "formats/ssh/wire.hpp"
#include "stream/bcrypt_pbkdf.hpp"

namespace pkx::ssh {
namespace {

constexpr const char* secret_key_noun = "the SSH secret key";
constexpr std::uint32_t most_bcrypt_rounds = 4096;

struct Protection {
    const KeyCipher* cipher;
    Bytes salt;
    std::uint32_t rounds;
};

std::optional<Protection> read_protection(WireReader& fields) {
    const std::string_view cipher = fields.text();
    const std::string_view derivation = fields.text();
    WireReader options(fields.string(), secret_key_noun);
    if (cipher == "none" && derivation == "none") return std::nullopt;
    if (derivation != "bcrypt") throw damaged("the SSH secret key is protected in an unknown way");
    Protection protection{&KeyCipher::named(cipher), to_bytes(options.string()), options.u32()};
    options.finish();
    if (protection.rounds == 0) throw damaged("the SSH secret key asks for no rounds of bcrypt");
    if (protection.rounds > most_bcrypt_rounds) {
        throw Error(Fault::bad_input, "the key is past the limit of 4,096 rounds of bcrypt",
                    "protect it anew with 'ssh-keygen -p -a 100 -f KEY'");
    }
    return protection;
}

SecretKey read_secret_numbers(WireReader& fields) {
    const std::string_view type = fields.text();
    if (type == ed25519_type) {
        fields.string(); // the point, which the seed decides
        const ByteView seed_and_point = fields.string();
        return SecretKey::ed25519(seed_and_point.first(seed_and_point.size() / 2));
    }
    if (type != rsa_type) throw damaged("the SSH secret key has two different types");
    const ByteView modulus = fields.number_vartime();
    SecretKey key{PublicKey::rsa(fields.number_vartime(), modulus)};
    for (SecretBytes* number : {&key.rsa.d, &key.rsa.q_inverse, &key.rsa.p, &key.rsa.q}) {
        *number = to_secret_bytes(fields.string());
    }
    return key;
}

/// Empty unless it starts with one number twice, which is how a right passphrase is told.
std::optional<SecretKey> read_secret_part(ByteView plain, const PublicKey& public_key) {
    WireReader fields(plain, secret_key_noun);
    if (const std::uint32_t check = fields.u32(); fields.u32() != check) return std::nullopt;
    SecretKey key = read_secret_numbers(fields);
    if (key.public_key != public_key) throw damaged("the SSH key's two halves do not match");
    fields.string(); // the comment, before the padding
    return key;
}

} // namespace

SecretKeyFile read_openssh_key(ByteView bytes) {
    constexpr char magic[] = "openssh-key-v1";
    WireReader fields(bytes, secret_key_noun);
    if (!std::ranges::equal(fields.raw(sizeof magic), bytes_of(magic))) {
        throw damaged("the SSH secret key is damaged at its start");
    }
    const std::optional<Protection> protection = read_protection(fields);
    if (fields.u32() != 1) throw damaged("the SSH key file does not hold exactly one key");
    const PublicKey public_key = PublicKey::decode(fields.string());
    const SecretBytes content = to_secret_bytes(fields.string());
    const Bytes tag = to_bytes(fields.raw(protection ? protection->cipher->tag_size : 0));
    fields.finish();
    if (!protection) {
        const std::optional<SecretKey> key = read_secret_part(content, public_key);
        if (!key) throw damaged("the SSH secret key fails its own check");
        return SecretKeyFile::of(*key);
    }
    return {public_key, true, [=](ByteView passphrase) {
                const KeyCipher& cipher = *protection->cipher;
                const SecretBytes secret =
                    bcrypt_pbkdf_vartime(passphrase, protection->salt, protection->rounds,
                                         cipher.key_size + cipher.iv_size);
                const std::optional<SecretBytes> plain = cipher.decrypt(secret, content, tag);
                return plain ? read_secret_part(*plain, public_key) : std::nullopt;
            }};
}

} // namespace pkx::ssh
