// One chunk of Cobblestone-256 (c2sp.org/chunked-encryption).
#pragma once

#include "stream/file_key.hpp"

#include <memory>

struct evp_cipher_ctx_st;

namespace pkx {

constexpr std::size_t chunk_size = 16 * KiB;
constexpr std::size_t chunk_tag_size = 16;
constexpr std::size_t sealed_chunk_size = chunk_size + chunk_tag_size;
constexpr std::size_t payload_salt_size = 24;
constexpr std::size_t commitment_size = 32;

/// The key, base nonce and commitment of one message.
class MessageKeys {
public:
    MessageKeys(const FileKey& key, ByteView salt, ByteView context);

    [[nodiscard]] ByteView cipher_key() const { return derived_.view().first(32); }
    [[nodiscard]] ByteView base_nonce() const { return derived_.view().subspan(32, 12); }
    [[nodiscard]] ByteView commitment() const {
        return derived_.view().subspan(44, commitment_size);
    }

private:
    Secret<struct MessageKeysRole, 128> derived_;
};

/// AES-256-GCM, for one thread. The keys must outlive it.
class ChunkCipher {
public:
    explicit ChunkCipher(const MessageKeys& keys);

    /// Writes plain.size() + chunk_tag_size bytes.
    void seal(std::uint64_t number, ByteView plain, MutableByteView out) const;
    /// Writes sealed.size() - chunk_tag_size bytes, which are not to be used if it returns false.
    [[nodiscard]] bool open(std::uint64_t number, ByteView sealed, MutableByteView out) const;

private:
    void process(std::uint64_t number, bool encrypting, ByteView in, MutableByteView out) const;

    ByteView base_nonce_;
    std::shared_ptr<evp_cipher_ctx_st> context_;
};

} // namespace pkx
