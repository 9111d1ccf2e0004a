#include "formats/ssh/secret_key.hpp"

#include "formats/ssh/openssh_key.hpp"
#include "formats/ssh/pem.hpp"
#include "formats/ssh/pkcs_key.hpp"

#include <sodium.h>

namespace pkx::ssh {

SecretKey SecretKey::ed25519(ByteView seed) {
    if (seed.size() != crypto_sign_SEEDBYTES) throw damaged("the Ed25519 key has the wrong size");
    Bytes point(crypto_sign_PUBLICKEYBYTES);
    SecretBytes expanded(crypto_sign_SECRETKEYBYTES);
    crypto_sign_seed_keypair(point.data(), expanded.data(), seed.data());
    return {PublicKey::ed25519(point), std::move(expanded)};
}

SecretKeyFile SecretKeyFile::of(const SecretKey& key) {
    return {key.public_key, false, [key](ByteView /*passphrase*/) { return std::optional(key); }};
}

SecretKeyFile SecretKeyFile::read(Source& source) {
    const PemBlock block(source);
    if (block.label == "OPENSSH PRIVATE KEY") return read_openssh_key(block.bytes.view());
    return read_pkcs_key(block);
}

} // namespace pkx::ssh
