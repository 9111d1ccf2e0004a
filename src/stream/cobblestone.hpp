// The payload of pkx's own files: Cobblestone-256 (c2sp.org/chunked-encryption).
#pragma once

#include "core/hash.hpp"
#include "stream/file_key.hpp"
#include "stream/payload.hpp"

namespace pkx::cobblestone {

constexpr std::string_view scheme_name = "cobblestone-256";
constexpr Chunking chunking{.size = 16 * KiB, .last_may_be_full = false};
constexpr std::size_t salt_size = 24;
constexpr std::size_t commitment_size = 32;
constexpr std::size_t prefix_size = salt_size + commitment_size;

constexpr std::uint64_t payload_size(std::uint64_t plaintext_size) {
    return prefix_size + plaintext_size + (plaintext_size / chunking.size + 1) * Aead::tag_size;
}

class Cipher final : public PayloadCipher {
public:
    /// `context` is the header's digest, so the commitment authenticates the header too.
    Cipher(const FileKey& key, ByteView salt, const Digest& context);

    [[nodiscard]] ByteView commitment() const { return derived_.view().last(commitment_size); }
    /// Whether a payload that starts so was made with this cipher.
    [[nodiscard]] bool matches(ByteView prefix) const;

    [[nodiscard]] Chunking chunking() const override { return cobblestone::chunking; }
    [[nodiscard]] Aead make_aead() const override;
    [[nodiscard]] Nonce nonce(std::uint64_t chunk, bool last) const override;

private:
    Secret<struct Derived, Aead::key_size + sizeof(Nonce) + commitment_size> derived_;
};

/// Writes a fresh salt and the commitment, and returns the cipher for the chunks that follow.
[[nodiscard]] std::unique_ptr<const Cipher> begin(const FileKey& key, const Digest& context,
                                                  Rng& rng, Sink& out);

/// Reads the salt and the commitment. `position` is where the payload starts in its file. A wrong
/// commitment goes to `on_damage`, if there is one, and is otherwise thrown.
[[nodiscard]] std::unique_ptr<const Cipher>
resume(const FileKey& key, const Digest& context, Source& payload, std::uint64_t position,
       const std::function<void(const Error&)>& on_damage = {});

} // namespace pkx::cobblestone
