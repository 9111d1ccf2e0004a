// A file's payload: Cobblestone-256, on all cores and in constant memory.
#pragma once

#include "core/hash.hpp"
#include "core/io.hpp"
#include "core/progress.hpp"
#include "stream/chunk_cipher.hpp"

namespace pkx {

constexpr std::string_view payload_scheme = "cobblestone-256";
constexpr std::size_t payload_prefix_size = payload_salt_size + commitment_size;
/// What one thread takes at a time: with its output, it fits a core's own cache.
constexpr std::size_t chunks_per_batch = 16;

constexpr std::uint64_t payload_size(std::uint64_t plaintext_size) {
    return payload_prefix_size + plaintext_size +
           (plaintext_size / chunk_size + 1) * chunk_tag_size;
}

/// `context` is the header's digest, so the key commitment authenticates the header too.
void encrypt_payload(const FileKey& key, const Digest& context, Rng& rng, Source& plaintext,
                     Sink& out, Progress& progress = Progress::ignored());

struct ByteRange {
    std::uint64_t offset = 0;
    std::uint64_t length = UINT64_MAX;
};

/// A payload whose commitment has been checked. Only authenticated bytes leave it, and one of its
/// methods may be called, once.
class PayloadReader {
public:
    /// `position` is where the payload starts in its file, for error messages.
    PayloadReader(const FileKey& key, const Digest& context, Source& payload,
                  std::uint64_t position);

    /// With random access it reads only the chunks that the range needs. A range is clipped at the
    /// plaintext's end; one that starts beyond it is a usage Error.
    void decrypt(Sink& out, ByteRange range = {}, Progress& progress = Progress::ignored());

    /// Writes the same plaintext as a payload under another key.
    void reencrypt(const FileKey& key, const Digest& context, Rng& rng, Sink& out,
                   Progress& progress = Progress::ignored());

private:
    [[nodiscard]] std::size_t open_chunks(const ChunkCipher& cipher, std::uint64_t first,
                                          ByteView sealed, bool ends, MutableByteView out) const;

    Source& source_;
    std::uint64_t position_;
    MessageKeys keys_;
};

} // namespace pkx
