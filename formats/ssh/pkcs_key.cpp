#include "formats/ssh/pkcs_key.hpp"

#include "core/libcrypto.hpp"
#include "formats/ssh/key_cipher.hpp"

#include <sodium.h>

namespace pkx::ssh {
namespace {

/// Null unless it is a key of this algorithm. libcrypto is never let loose on any other, since
/// merely decoding a DSA key can take hours.
Owned<EVP_PKEY> decode_der(ByteView der, const char* algorithm) {
    EVP_PKEY* key = nullptr;
    const auto decoder = own(OSSL_DECODER_CTX_new_for_pkey(&key, "DER", nullptr, algorithm,
                                                           EVP_PKEY_KEYPAIR, nullptr, nullptr),
                             OSSL_DECODER_CTX_free);
    const std::uint8_t* start = der.data();
    std::size_t size = der.size();
    if (size != 0) OSSL_DECODER_from_data(decoder.get(), &start, &size);
    return {key, EVP_PKEY_free};
}

SecretBytes number_in(const EVP_PKEY* key, const char* name) {
    BIGNUM* found = nullptr;
    if (EVP_PKEY_get_bn_param(key, name, &found) != 1) throw damaged("the RSA key is incomplete");
    const auto number = own(found, BN_clear_free);
    SecretBytes bytes(BN_num_bytes(found));
    BN_bn2bin(found, bytes.data());
    return bytes;
}

std::optional<SecretKey> decode_rsa(ByteView der) {
    const auto key = decode_der(der, "RSA");
    if (!key) return std::nullopt;
    const auto number = [&](const char* name) { return number_in(key.get(), name); };
    const PublicKey public_key =
        PublicKey::rsa(number(OSSL_PKEY_PARAM_RSA_E), number(OSSL_PKEY_PARAM_RSA_N));
    return SecretKey{.public_key = public_key,
                     .rsa = {number(OSSL_PKEY_PARAM_RSA_D), number(OSSL_PKEY_PARAM_RSA_FACTOR1),
                             number(OSSL_PKEY_PARAM_RSA_FACTOR2),
                             number(OSSL_PKEY_PARAM_RSA_COEFFICIENT1)}};
}

SecretKey decode_plain_key(ByteView der) {
    if (std::optional<SecretKey> key = decode_rsa(der)) return std::move(*key);
    const auto key = decode_der(der, "ED25519");
    SecretBytes seed(crypto_sign_SEEDBYTES);
    std::size_t size = seed.size();
    if (!key || EVP_PKEY_get_raw_private_key(key.get(), seed.data(), &size) != 1) {
        throw Error(Fault::bad_input, "the secret key is damaged, or is neither RSA nor Ed25519",
                    "check that this is the key you meant");
    }
    return SecretKey::ed25519(seed);
}

/// `parameters` is "CIPHER,IV". The key is one round of MD5, salted with the start of the IV.
SecretKeyFile read_protected_pem(ByteView content, std::string_view parameters) {
    const std::string_view name = parameters.substr(0, parameters.find(','));
    const std::string_view hex = parameters.substr(std::min(name.size() + 1, parameters.size()));
    const KeyCipher& cipher = KeyCipher::named(name);
    Bytes iv(cipher.iv_size);
    if (iv.empty() || hex.size() != 2 * iv.size() ||
        sodium_hex2bin(iv.data(), iv.size(), hex.data(), hex.size(), nullptr, nullptr, nullptr) !=
            0) {
        throw damaged("the key's DEK-Info line is damaged");
    }
    return {std::nullopt, true, [&cipher, iv, sealed = to_bytes(content)](ByteView passphrase) {
                const auto method =
                    own(EVP_CIPHER_fetch(nullptr, cipher.pem_name, nullptr), EVP_CIPHER_free);
                SecretBytes secret(cipher.key_size);
                require_libcrypto(EVP_BytesToKey(method.get(), EVP_md5(), iv.data(),
                                                 passphrase.data(),
                                                 static_cast<int>(passphrase.size()), 1,
                                                 secret.data(), nullptr) > 0);
                append(secret, iv);
                const std::optional<SecretBytes> der = cipher.decrypt(secret, sealed, {});
                return der ? decode_rsa(*der) : std::nullopt;
            }};
}

} // namespace

SecretKeyFile read_pkcs_key(const PemBlock& block) {
    if (block.label == "ENCRYPTED PRIVATE KEY") {
        throw Error(Fault::bad_input, "pkx does not read a PKCS #8 key that has a passphrase",
                    "turn a copy into OpenSSH's format with 'ssh-keygen -p -f COPY'");
    }
    if (const auto found = block.headers.find("DEK-Info"); found != block.headers.end()) {
        return read_protected_pem(block.bytes.view(), found->second);
    }
    return SecretKeyFile::of(decode_plain_key(block.bytes.view()));
}

} // namespace pkx::ssh
