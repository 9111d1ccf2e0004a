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

/// Writes a fresh salt and the commitment, and returns the cipher for the chunks that follow.
/// `context` is the header's digest, so the commitment authenticates the header too.
[[nodiscard]] std::unique_ptr<const PayloadCipher> begin(const FileKey& key, const Digest& context,
                                                         Rng& rng, Sink& out);

/// Checks the commitment. `position` is where the payload starts in its file.
[[nodiscard]] PayloadReader open(const FileKey& key, const Digest& context, Source& payload,
                                 std::uint64_t position);

} // namespace pkx::cobblestone
