#include "stream/cobblestone.hpp"

#include "core/ct.hpp"

#include <sodium.h>

namespace pkx::cobblestone {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view derivation_label = "c2sp.org/chunked-encryption@v1+AEAD_AES_256_GCM\0"sv;
constexpr std::uint64_t most_chunks = std::uint64_t{1} << 38;

} // namespace

Cipher::Cipher(const FileKey& key, ByteView salt, const Digest& context) {
    // libsodium wants 64 bytes, and HMAC pads its key with zeros anyway.
    Secret<struct Padded, crypto_kdf_hkdf_sha512_KEYBYTES> padded;
    copy_bytes(key.view(), padded.mutable_view());
    const std::string info =
        std::string(derivation_label).append(text_of(salt)).append(text_of(context));
    crypto_kdf_hkdf_sha512_expand(derived_.mutable_view().data(), derived_.view().size(),
                                  info.data(), info.size(), padded.view().data());
}

bool Cipher::matches(ByteView prefix) const {
    // The commitment is stored in the clear.
    return ct::declassify(ct::equal(commitment(), prefix.subspan(salt_size, commitment_size)));
}

Aead Cipher::make_aead() const {
    return {Aead::Algorithm::aes_256_gcm, derived_.view().first<Aead::key_size>()};
}

Nonce Cipher::nonce(std::uint64_t chunk, bool /*last*/) const {
    if (chunk >= most_chunks) {
        throw Error(Fault::bad_input, "the data is past the limit of 4 PiB for one file",
                    "split it into several files");
    }
    Nonce nonce;
    copy_bytes(derived_.view().subspan(Aead::key_size, nonce.size()), nonce);
    for (auto byte = nonce.rbegin(); chunk != 0; ++byte, chunk >>= 8) {
        *byte ^= static_cast<std::uint8_t>(chunk);
    }
    return nonce;
}

std::unique_ptr<const Cipher> begin(const FileKey& key, const Digest& context, Rng& rng,
                                    Sink& out) {
    Bytes prefix(salt_size);
    rng.fill(prefix);
    auto cipher = std::make_unique<Cipher>(key, prefix, context);
    append(prefix, cipher->commitment());
    out.write(prefix);
    return cipher;
}

std::unique_ptr<const Cipher> resume(const FileKey& key, const Digest& context, Source& payload,
                                     std::uint64_t position,
                                     const std::function<void(const Error&)>& on_damage) {
    std::array<std::uint8_t, prefix_size> prefix{};
    if (const std::size_t size = payload.read(prefix); size != prefix.size()) {
        throw cut_short_at(position + size);
    }
    auto cipher = std::make_unique<Cipher>(key, ByteView(prefix).first(salt_size), context);
    if (cipher->matches(prefix)) return cipher;
    const Error error = damaged_in_part("the header, or the key commitment at offset " +
                                        std::to_string(position) + ", is damaged or altered");
    if (!on_damage) throw Error(error);
    on_damage(error);
    return cipher;
}

} // namespace pkx::cobblestone
