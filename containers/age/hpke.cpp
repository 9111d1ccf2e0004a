#include "containers/age/hpke.hpp"

namespace pkx::age::hpke {
namespace {

constexpr std::uint16_t hkdf_sha256 = 1;
constexpr std::uint16_t chacha20_poly1305 = 3;
constexpr std::uint8_t base_mode = 0;

std::string big_endian(std::size_t value) {
    return {static_cast<char>(value >> 8), static_cast<char>(value)};
}

} // namespace

Key LabelledKdf::extract(ByteView salt, std::string_view label, ByteView input) const {
    SecretBytes labelled = to_secret_bytes(bytes_of(prefix_ + std::string(label)));
    append(labelled, input);
    return hkdf_extract(salt, labelled);
}

void LabelledKdf::expand(const Key& key, std::string_view label, ByteView info,
                         MutableByteView out) const {
    hkdf_expand(key, (big_endian(out.size()) + prefix_).append(label).append(text_of(info)), out);
}

SecretBytes dh_kem_secret(std::uint16_t kem, ByteView agreed, ByteView share, ByteView public_key) {
    const LabelledKdf kdf("KEM" + big_endian(kem));
    Bytes context = to_bytes(share);
    append(context, public_key);
    SecretBytes secret(Key::size);
    kdf.expand(kdf.extract({}, "eae_prk", agreed), "shared_secret", context, secret);
    return secret;
}

Context::Context(std::uint16_t kem, ByteView shared_secret, std::string_view info) {
    const LabelledKdf kdf("HPKE" + big_endian(kem) + big_endian(hkdf_sha256) +
                          big_endian(chacha20_poly1305));
    Bytes context{base_mode};
    append(context, kdf.extract({}, "psk_id_hash", {}).view());
    append(context, kdf.extract({}, "info_hash", bytes_of(info)).view());
    const Key secret = kdf.extract(shared_secret, "secret", {});
    kdf.expand(secret, "key", context, key_.mutable_view());
    kdf.expand(secret, "base_nonce", context, nonce_);
}

} // namespace pkx::age::hpke
