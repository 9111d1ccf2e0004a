// A payload: a plaintext sealed in chunks, on all cores and in constant memory.
#pragma once

#include "core/error.hpp"
#include "core/io.hpp"
#include "core/progress.hpp"
#include "stream/aead.hpp"

namespace pkx {

/// The plaintext that one thread takes at a time: with its output, it fits a core's own cache.
constexpr std::size_t batch_size = 256 * KiB;

struct Chunking {
    std::size_t size; ///< of a chunk's plaintext: a power of two, at most batch_size
    /// If so, the nonce marks the last chunk, which is empty only if the plaintext is. Otherwise
    /// the last chunk is the one that is short, and may be empty.
    bool last_may_be_full;

    [[nodiscard]] constexpr std::size_t sealed_size() const { return size + Aead::tag_size; }
};

/// The key and the rules of one payload.
class PayloadCipher {
public:
    virtual ~PayloadCipher() = default;

    [[nodiscard]] virtual Chunking chunking() const = 0;
    [[nodiscard]] virtual Aead make_aead() const = 0;
    [[nodiscard]] virtual Nonce nonce(std::uint64_t chunk, bool last) const = 0;
};

void encrypt_payload(const PayloadCipher& cipher, Source& plaintext, Sink& out,
                     Progress& progress = Progress::ignored());

struct ByteRange {
    std::uint64_t offset = 0;
    std::uint64_t length = UINT64_MAX;
};

/// Only authenticated bytes leave it, and all that come before any damage do. One of its methods
/// may be called, once.
class PayloadReader {
public:
    /// `position` is where the chunks start in their file, for error messages.
    PayloadReader(std::unique_ptr<const PayloadCipher> cipher, Source& chunks,
                  std::uint64_t position)
        : cipher_(std::move(cipher)), source_(chunks), position_(position) {}

    /// With random access it reads only the chunks that the range needs. A range is clipped at the
    /// plaintext's end; one that starts beyond it is a usage Error.
    void decrypt(Sink& out, ByteRange range = {}, Progress& progress = Progress::ignored());

    /// Writes the same plaintext under another cipher, which may chunk it differently.
    void reencrypt(const PayloadCipher& to, Sink& out, Progress& progress = Progress::ignored());

private:
    std::unique_ptr<const PayloadCipher> cipher_;
    Source& source_;
    std::uint64_t position_;
};

[[nodiscard]] Error cut_short_at(std::uint64_t position);

} // namespace pkx
