#include "stream/passphrase.hpp"

#include "core/error.hpp"

#include <sodium.h>
#include <uninorm.h>
#include <unistr.h>

namespace pkx {
namespace {

constexpr std::size_t nonce_size = crypto_aead_xchacha20poly1305_ietf_NPUBBYTES;
constexpr std::size_t sealing_overhead = nonce_size + crypto_aead_xchacha20poly1305_ietf_ABYTES;

/// In Unicode's form NFC, since systems differ in how they spell one accented letter.
SecretBytes normalised(ByteView typed) {
    if (u8_check(typed.data(), typed.size()) != nullptr) {
        throw Error(Fault::usage, "the passphrase is not UTF-8 text",
                    "save it as UTF-8; write random bytes in base64");
    }
    SecretBytes normal(3 * typed.size() + 1); // the most that NFC can grow, and never no room
    std::size_t size = normal.size();
    if (u8_normalize(UNINORM_NFC, typed.data(), typed.size(), normal.data(), &size) !=
        normal.data()) {
        throw std::bad_alloc();
    }
    normal.resize(size);
    return normal;
}

SharedKey sealing_key(const PassphraseKey& lock) {
    return Hash("key-protection").add(lock.key.view()).key<SharedKey>();
}

} // namespace

Error passphrase_needs_memory(std::uint64_t kib) {
    return {Fault::system,
            "out of memory: the passphrase needs " + std::to_string(kib / 1024) + " MiB",
            "free some memory, or raise the limit on it"};
}

Argon2Parameters Argon2Parameters::with_fresh_salt(Rng& rng) {
    Argon2Parameters parameters;
    rng.fill(parameters.salt);
    return parameters;
}

Argon2Parameters Argon2Parameters::read(ByteReader& reader) {
    Argon2Parameters parameters{reader.u32(), reader.u32()};
    const ByteView salt = reader.blob();
    if (parameters.memory_kib > most_memory_kib || parameters.passes > most_passes) {
        throw Error(Fault::bad_input,
                    "the passphrase's Argon2id cost is past the limit of 2 GiB and 16 passes",
                    "ask the sender to encrypt it again with pkx's own cost");
    }
    if (parameters.memory_kib * KiB < crypto_pwhash_argon2id_MEMLIMIT_MIN ||
        parameters.passes == 0 || salt.size() != parameters.salt.size()) {
        throw damaged("the passphrase's Argon2id parameters are invalid");
    }
    std::copy(salt.begin(), salt.end(), parameters.salt.begin());
    return parameters;
}

void Argon2Parameters::write(ByteWriter& writer) const {
    writer.u32(memory_kib).u32(passes).blob(salt);
}

PassphraseKey::PassphraseKey(ByteView typed, const Argon2Parameters& cost) : parameters(cost) {
    const SecretBytes passphrase = normalised(typed);
    if (crypto_pwhash(key.mutable_view().data(), SharedKey::size, text_of(passphrase).data(),
                      passphrase.size(), cost.salt.data(), cost.passes, cost.memory_kib * KiB,
                      crypto_pwhash_ALG_ARGON2ID13) != 0) {
        throw passphrase_needs_memory(cost.memory_kib);
    }
}

ProtectedKey::ProtectedKey(const SecretKey& key, const PassphraseKey& lock, Rng& rng)
    : scheme_(&key.scheme()), fingerprint_(key.fingerprint()), parameters_(lock.parameters),
      sealed_(key.bytes().size() + sealing_overhead) {
    rng.fill(MutableByteView(sealed_).first(nonce_size));
    const Digest bound = associated_data();
    crypto_aead_xchacha20poly1305_ietf_encrypt(
        sealed_.data() + nonce_size, nullptr, key.bytes().data(), key.bytes().size(), bound.data(),
        bound.size(), nullptr, sealed_.data(), sealing_key(lock).view().data());
}

ProtectedKey::ProtectedKey(const Scheme& scheme, ByteView encoded) : scheme_(&scheme) {
    ByteReader reader(encoded, "the protected key");
    fingerprint_ = reader.array<sizeof(Fingerprint)>();
    parameters_ = Argon2Parameters::read(reader);
    sealed_ = to_bytes(reader.rest());
    if (sealed_.size() <= sealing_overhead) throw damaged("the protected key is cut short");
}

SecretBytes ProtectedKey::encode() const {
    ByteWriter writer;
    parameters_.write(writer.raw(fingerprint_));
    return writer.raw(sealed_).take();
}

std::optional<SecretKey> ProtectedKey::unlock(ByteView passphrase) const {
    SecretBytes secret(sealed_.size() - sealing_overhead);
    const Digest bound = associated_data();
    if (crypto_aead_xchacha20poly1305_ietf_decrypt(
            secret.data(), nullptr, nullptr, sealed_.data() + nonce_size,
            sealed_.size() - nonce_size, bound.data(), bound.size(), sealed_.data(),
            sealing_key(PassphraseKey(passphrase, parameters_)).view().data()) != 0) {
        return std::nullopt;
    }
    return SecretKey(*scheme_, std::move(secret), fingerprint_);
}

Digest ProtectedKey::associated_data() const {
    return Hash("protected-key-data").add(scheme_->name()).add(fingerprint_).digest();
}

} // namespace pkx
