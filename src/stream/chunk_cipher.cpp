#include "stream/chunk_cipher.hpp"

#include "core/error.hpp"

#include <openssl/evp.h>
#include <sodium.h>

namespace pkx {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view derivation_label = "c2sp.org/chunked-encryption@v1+AEAD_AES_256_GCM\0"sv;
constexpr std::uint64_t most_chunks = std::uint64_t{1} << 38;

void require_success(int status) {
    if (status != 1) {
        throw Error(Fault::system, "libcrypto could not run AES-256-GCM",
                    "check that memory is free and that OpenSSL is installed correctly");
    }
}

const EVP_CIPHER* aes_256_gcm() {
    static const EVP_CIPHER* const cipher = EVP_CIPHER_fetch(nullptr, "AES-256-GCM", nullptr);
    return cipher;
}

} // namespace

// HKDF-Expand (RFC 5869) with SHA-512. libsodium 1.0.18 has only the HMAC, and starting
// libcrypto's KDF would add a third to the time that a small file takes.
MessageKeys::MessageKeys(const FileKey& key, ByteView salt, ByteView context) {
    ByteView previous;
    for (std::uint8_t counter = 1; counter <= 2; ++counter) {
        const MutableByteView block = derived_.mutable_view().subspan(64 * (counter - 1), 64);
        crypto_auth_hmacsha512_state state;
        crypto_auth_hmacsha512_init(&state, key.view().data(), FileKey::size);
        for (const ByteView part :
             {previous, bytes_of(derivation_label), salt, context, ByteView(&counter, 1)}) {
            crypto_auth_hmacsha512_update(&state, part.data(), part.size());
        }
        crypto_auth_hmacsha512_final(&state, block.data());
        previous = block;
    }
}

ChunkCipher::ChunkCipher(const MessageKeys& keys)
    : base_nonce_(keys.base_nonce()), context_(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free) {
    if (!context_) throw std::bad_alloc();
    require_success(EVP_CipherInit_ex2(context_.get(), aes_256_gcm(), keys.cipher_key().data(),
                                       nullptr, 1, nullptr));
}

void ChunkCipher::process(std::uint64_t number, bool encrypting, ByteView in,
                          MutableByteView out) const {
    if (number >= most_chunks) {
        throw Error(Fault::bad_input, "the data is past the limit of 4 PiB for one file",
                    "split it into several files");
    }
    std::array<std::uint8_t, 12> nonce{};
    std::copy(base_nonce_.begin(), base_nonce_.end(), nonce.begin());
    for (std::size_t i = 0; i < 5; ++i) nonce[11 - i] ^= static_cast<std::uint8_t>(number >> 8 * i);
    require_success(EVP_CipherInit_ex2(context_.get(), nullptr, nullptr, nonce.data(),
                                       encrypting ? 1 : 0, nullptr));
    int written = 0;
    require_success(EVP_CipherUpdate(context_.get(), out.data(), &written, in.data(),
                                     static_cast<int>(in.size())));
}

void ChunkCipher::seal(std::uint64_t number, ByteView plain, MutableByteView out) const {
    process(number, true, plain, out);
    std::uint8_t* tag = out.data() + plain.size();
    int written = 0;
    require_success(EVP_CipherFinal_ex(context_.get(), tag, &written));
    require_success(
        EVP_CIPHER_CTX_ctrl(context_.get(), EVP_CTRL_AEAD_GET_TAG, chunk_tag_size, tag));
}

bool ChunkCipher::open(std::uint64_t number, ByteView sealed, MutableByteView out) const {
    process(number, false, sealed.first(sealed.size() - chunk_tag_size), out);
    std::array<std::uint8_t, chunk_tag_size> tag{};
    std::copy_n(sealed.last(chunk_tag_size).begin(), chunk_tag_size, tag.begin());
    require_success(
        EVP_CIPHER_CTX_ctrl(context_.get(), EVP_CTRL_AEAD_SET_TAG, chunk_tag_size, tag.data()));
    int written = 0;
    return EVP_CipherFinal_ex(context_.get(), out.data(), &written) == 1;
}

} // namespace pkx
