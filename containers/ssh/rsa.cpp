#include "containers/ssh/rsa.hpp"

namespace pkx::ssh {
namespace {

using Number = Owned<BIGNUM>;
using NamedNumbers = std::initializer_list<std::pair<const char*, const Number&>>;

Number public_number(ByteView bytes) {
    return own(BN_bin2bn(bytes.data(), static_cast<int>(bytes.size()), nullptr), BN_free);
}

/// Marked secure, so that libcrypto also wipes the copies that it makes.
Number secret_number(ByteView bytes = {}) {
    Number number = own(BN_secure_new(), BN_clear_free);
    BN_set_flags(number.get(), BN_FLG_CONSTTIME);
    require_libcrypto(BN_bin2bn(bytes.data(), static_cast<int>(bytes.size()), number.get()) !=
                      nullptr);
    return number;
}

Owned<EVP_PKEY> key_from(int selection, NamedNumbers numbers) {
    const auto builder = own(OSSL_PARAM_BLD_new(), OSSL_PARAM_BLD_free);
    for (const auto& [name, number] : numbers) {
        require_libcrypto(OSSL_PARAM_BLD_push_BN(builder.get(), name, number.get()) == 1);
    }
    const auto parameters = own(OSSL_PARAM_BLD_to_param(builder.get()), OSSL_PARAM_free);
    const auto context =
        own(EVP_PKEY_CTX_new_from_name(nullptr, "RSA", nullptr), EVP_PKEY_CTX_free);
    EVP_PKEY* key = nullptr;
    require_libcrypto(EVP_PKEY_fromdata_init(context.get()) == 1 &&
                      EVP_PKEY_fromdata(context.get(), &key, selection, parameters.get()) == 1);
    return own(key, EVP_PKEY_free);
}

Owned<EVP_PKEY> pair_from(const SecretKey& key) {
    const auto require = [](bool holds) {
        if (!holds) throw damaged("the RSA key's numbers do not fit together");
    };
    const auto bounded = [&](ByteView bytes) {
        require(bytes.size() <= key.public_key.modulus().size() + 1);
        return secret_number(bytes);
    };
    const Number n = public_number(key.public_key.modulus());
    const Number d = bounded(key.rsa.d);
    const Number p = bounded(key.rsa.p);
    const Number q = bounded(key.rsa.q);
    const auto scratch = own(BN_CTX_secure_new(), BN_CTX_free);
    const Number product = secret_number();
    require_libcrypto(BN_mul(product.get(), p.get(), q.get(), scratch.get()) == 1);
    require(BN_cmp(product.get(), n.get()) == 0);

    // OpenSSH does not store the two half-size exponents.
    const auto exponent_for = [&](const Number& prime) {
        const Number order = secret_number();
        Number exponent = secret_number();
        require(BN_sub(order.get(), prime.get(), BN_value_one()) == 1 &&
                BN_mod(exponent.get(), d.get(), order.get(), scratch.get()) == 1);
        return exponent;
    };
    return key_from(EVP_PKEY_KEYPAIR,
                    {{OSSL_PKEY_PARAM_RSA_N, n},
                     {OSSL_PKEY_PARAM_RSA_E, public_number(key.public_key.exponent())},
                     {OSSL_PKEY_PARAM_RSA_D, d},
                     {OSSL_PKEY_PARAM_RSA_FACTOR1, p},
                     {OSSL_PKEY_PARAM_RSA_FACTOR2, q},
                     {OSSL_PKEY_PARAM_RSA_EXPONENT1, exponent_for(p)},
                     {OSSL_PKEY_PARAM_RSA_EXPONENT2, exponent_for(q)},
                     {OSSL_PKEY_PARAM_RSA_COEFFICIENT1, bounded(key.rsa.q_inverse)}});
}

Owned<EVP_PKEY_CTX> start_oaep(EVP_PKEY* key, int (*start)(EVP_PKEY_CTX*, const OSSL_PARAM*),
                               std::string label) {
    char padding[] = OSSL_PKEY_RSA_PAD_MODE_OAEP;
    char hash[] = "sha256";
    const std::array parameters{
        OSSL_PARAM_construct_utf8_string(OSSL_ASYM_CIPHER_PARAM_PAD_MODE, padding, 0),
        OSSL_PARAM_construct_utf8_string(OSSL_ASYM_CIPHER_PARAM_OAEP_DIGEST, hash, 0),
        OSSL_PARAM_construct_utf8_string(OSSL_ASYM_CIPHER_PARAM_MGF1_DIGEST, hash, 0),
        OSSL_PARAM_construct_octet_string(OSSL_ASYM_CIPHER_PARAM_OAEP_LABEL, label.data(),
                                          label.size()),
        OSSL_PARAM_construct_end()};
    auto context = own(EVP_PKEY_CTX_new_from_pkey(nullptr, key, nullptr), EVP_PKEY_CTX_free);
    require_libcrypto(start(context.get(), parameters.data()) == 1);
    return context;
}

} // namespace

Rsa::Rsa(const PublicKey& key)
    : key_(key_from(EVP_PKEY_PUBLIC_KEY,
                    {{OSSL_PKEY_PARAM_RSA_N, public_number(key.modulus())},
                     {OSSL_PKEY_PARAM_RSA_E, public_number(key.exponent())}})) {}

Rsa::Rsa(const SecretKey& key) : key_(pair_from(key)) {}

std::size_t Rsa::size() const {
    return EVP_PKEY_get_size(key_.get());
}

SecretBytes Rsa::encrypt(ByteView message, std::string_view label) const {
    const auto context = start_oaep(key_.get(), EVP_PKEY_encrypt_init_ex, std::string(label));
    std::size_t written = size();
    SecretBytes sealed(written);
    require_libcrypto(EVP_PKEY_encrypt(context.get(), sealed.data(), &written, message.data(),
                                       message.size()) == 1);
    return sealed;
}

std::optional<SecretBytes> Rsa::decrypt(ByteView sealed, std::string_view label) const {
    const auto context = start_oaep(key_.get(), EVP_PKEY_decrypt_init_ex, std::string(label));
    std::size_t written = size();
    SecretBytes message(written);
    if (EVP_PKEY_decrypt(context.get(), message.data(), &written, sealed.data(), sealed.size()) !=
        1) {
        return std::nullopt;
    }
    message.resize(written);
    return message;
}

Bytes Rsa::sign(ByteView message, const char* hash) const {
    const auto context = own(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    std::size_t written = size();
    Bytes signature(written);
    require_libcrypto(EVP_DigestSignInit_ex(context.get(), nullptr, hash, nullptr, nullptr,
                                            key_.get(), nullptr) == 1);
    // A signature made with a damaged exponent could give the key away.
    if (EVP_DigestSign(context.get(), signature.data(), &written, message.data(), message.size()) !=
            1 ||
        !verify(message, hash, signature)) {
        throw damaged("the RSA key is damaged");
    }
    return signature;
}

bool Rsa::verify(ByteView message, const char* hash, ByteView signature) const {
    if (signature.size() > size()) return false;
    // Some signers drop leading zeros, which RFC 8332 lets a verifier restore.
    Bytes padded(size() - signature.size());
    append(padded, signature);
    const auto context = own(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    require_libcrypto(EVP_DigestVerifyInit_ex(context.get(), nullptr, hash, nullptr, nullptr,
                                              key_.get(), nullptr) == 1);
    return EVP_DigestVerify(context.get(), padded.data(), padded.size(), message.data(),
                            message.size()) == 1;
}

} // namespace pkx::ssh
