#include "stream/aead.hpp"

#include "core/libgcrypt.hpp"
#include "core/observation.hpp"

namespace pkx {

Aead::Aead(Algorithm algorithm, std::span<const std::uint8_t, key_size> key) {
    const bool is_aes = algorithm == Algorithm::aes_256_gcm;
    gcry_cipher_hd_t handle = nullptr;
    require_libgcrypt(gcry_cipher_open(&handle, is_aes ? GCRY_CIPHER_AES256 : GCRY_CIPHER_CHACHA20,
                                       is_aes ? GCRY_CIPHER_MODE_GCM : GCRY_CIPHER_MODE_POLY1305,
                                       0));
    handle_.reset(handle, gcry_cipher_close); // which wipes it
    require_libgcrypt(gcry_cipher_setkey(handle, key.data(), key.size()));
}

void Aead::seal(const Nonce& nonce, ByteView plain, MutableByteView out) const {
    note_running(Implementation::libgcrypt);
    const MutableByteView tag = out.subspan(plain.size(), tag_size);
    require_libgcrypt(gcry_cipher_setiv(handle_.get(), nonce.data(), nonce.size()));
    require_libgcrypt(
        gcry_cipher_encrypt(handle_.get(), out.data(), plain.size(), plain.data(), plain.size()));
    require_libgcrypt(gcry_cipher_gettag(handle_.get(), tag.data(), tag.size()));
}

bool Aead::open(const Nonce& nonce, ByteView sealed, MutableByteView out) const {
    note_running(Implementation::libgcrypt);
    const MutableByteView plain = out.first(sealed.size() - tag_size);
    require_libgcrypt(gcry_cipher_setiv(handle_.get(), nonce.data(), nonce.size()));
    require_libgcrypt(gcry_cipher_decrypt(handle_.get(), plain.data(), plain.size(), sealed.data(),
                                          plain.size()));
    return gcry_cipher_checktag(handle_.get(), sealed.last(tag_size).data(), tag_size) == 0;
}

} // namespace pkx
