#include "containers/age/key_wrap.hpp"

#include <sodium.h>

namespace pkx::age {

ByteView key_of_size(ByteView key, std::size_t size) {
    if (key.size() != size) throw damaged("the age key has the wrong size");
    return key;
}

Key hkdf_extract(ByteView salt, ByteView input) {
    Key key;
    crypto_kdf_hkdf_sha256_extract(key.mutable_view().data(), salt.data(), salt.size(),
                                   input.data(), input.size());
    return key;
}

void hkdf_expand(const Key& key, std::string_view info, MutableByteView out) {
    crypto_kdf_hkdf_sha256_expand(out.data(), out.size(), info.data(), info.size(),
                                  key.view().data());
}

Key hkdf(ByteView input, ByteView salt, std::string_view info) {
    Key key;
    hkdf_expand(hkdf_extract(salt, input), info, key.mutable_view());
    return key;
}

SecretBytes wrap_key(const Key& key, const FileKey& file_key, const Nonce& nonce) {
    SecretBytes body(wrapped_key_size);
    Aead(Aead::Algorithm::chacha20_poly1305, key.view()).seal(nonce, file_key.view(), body);
    return body;
}

std::optional<FileKey> unwrap_key(const Key& key, ByteView body, const Nonce& nonce) {
    FileKey file_key;
    const Aead aead(Aead::Algorithm::chacha20_poly1305, key.view());
    if (body.size() != wrapped_key_size || !aead.open(nonce, body, file_key.mutable_view())) {
        return std::nullopt;
    }
    return file_key;
}

} // namespace pkx::age
