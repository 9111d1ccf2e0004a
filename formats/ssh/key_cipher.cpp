#include "formats/ssh/key_cipher.hpp"

#include "core/libcrypto.hpp"
#include "core/spelling.hpp"

#include <sodium.h>

namespace pkx::ssh {
namespace {

constexpr KeyCipher key_ciphers[] = {
    {"aes128-ctr", "AES-128-CTR", 16, 16, 16},
    {"aes192-ctr", "AES-192-CTR", 24, 16, 16},
    {"aes256-ctr", "AES-256-CTR", 32, 16, 16},
    {"aes128-cbc", "AES-128-CBC", 16, 16, 16},
    {"aes192-cbc", "AES-192-CBC", 24, 16, 16},
    {"aes256-cbc", "AES-256-CBC", 32, 16, 16},
    {"3des-cbc", "DES-EDE3-CBC", 24, 8, 8},
    {"aes128-gcm@openssh.com", "AES-128-GCM", 16, 12, 16, 16},
    {"aes256-gcm@openssh.com", "AES-256-GCM", 32, 12, 16, 16},
    {"chacha20-poly1305@openssh.com", nullptr, 64, 0, 8, 16},
};

/// OpenSSH's PROTOCOL.chacha20poly1305, for packet number 0 with no length field.
std::optional<SecretBytes> open_chacha20_poly1305(ByteView key, ByteView sealed, ByteView tag) {
    const std::array<std::uint8_t, crypto_stream_chacha20_NONCEBYTES> nonce{};
    SecretBytes mac_key(crypto_onetimeauth_KEYBYTES);
    crypto_stream_chacha20(mac_key.data(), mac_key.size(), nonce.data(), key.data());
    if (crypto_onetimeauth_verify(tag.data(), sealed.data(), sealed.size(), mac_key.data()) != 0) {
        return std::nullopt;
    }
    SecretBytes plain(sealed.size());
    crypto_stream_chacha20_xor_ic(plain.data(), sealed.data(), sealed.size(), nonce.data(), 1,
                                  key.data());
    return plain;
}

} // namespace

const KeyCipher& KeyCipher::named(std::string_view name) {
    for (const KeyCipher& cipher : key_ciphers) {
        if (name == cipher.ssh_name || (cipher.pem_name != nullptr && name == cipher.pem_name)) {
            return cipher;
        }
    }
    throw Error(Fault::bad_input, "the key is protected with an unknown cipher, " + quote(name),
                "protect it anew with 'ssh-keygen -p -f KEY'");
}

std::optional<SecretBytes> KeyCipher::decrypt(ByteView secret, ByteView sealed,
                                              ByteView tag) const {
    if (sealed.empty() || sealed.size() % block_size != 0 || tag.size() != tag_size) {
        throw damaged("the protected key has the wrong size for its cipher");
    }
    if (pem_name == nullptr) return open_chacha20_poly1305(secret, sealed, tag);
    const auto cipher = own(EVP_CIPHER_fetch(nullptr, pem_name, nullptr), EVP_CIPHER_free);
    const auto context = own(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
    SecretBytes plain(sealed.size());
    Bytes expected = to_bytes(tag);
    int size = 0;
    require_libcrypto(
        EVP_DecryptInit_ex2(context.get(), cipher.get(), secret.data(),
                            secret.subspan(key_size).data(), nullptr) == 1 &&
        EVP_CIPHER_CTX_set_padding(context.get(), 0) == 1 &&
        EVP_DecryptUpdate(context.get(), plain.data(), &size, sealed.data(),
                          static_cast<int>(sealed.size())) == 1 &&
        (tag.empty() || EVP_CIPHER_CTX_ctrl(context.get(), EVP_CTRL_AEAD_SET_TAG,
                                            static_cast<int>(tag_size), expected.data()) == 1));
    if (EVP_DecryptFinal_ex(context.get(), plain.data() + size, &size) != 1) return std::nullopt;
    return plain;
}

} // namespace pkx::ssh
