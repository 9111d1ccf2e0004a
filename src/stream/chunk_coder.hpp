// Sealing and opening runs of a payload's chunks.
#pragma once

#include "core/error.hpp"
#include "stream/aead.hpp"

#include <functional>

namespace pkx {

/// The plaintext that one thread takes at a time: with its output, it fits a core's own cache.
constexpr std::size_t batch_size = 256 * KiB;

struct Chunking {
    std::size_t size; ///< of a chunk's plaintext: a power of two, at most batch_size
    /// If so, the nonce marks the last chunk, which is empty only if the plaintext is. Otherwise
    /// the last chunk is the one that is short, and may be empty.
    bool last_may_be_full;

    [[nodiscard]] constexpr std::size_t sealed_size() const { return size + Aead::tag_size; }
    /// How many bytes must follow a full chunk to show that it is not the last.
    [[nodiscard]] constexpr std::size_t lookahead() const { return last_may_be_full ? 1 : 0; }
    /// Room for the tags of a batch, and of an empty chunk after it.
    [[nodiscard]] constexpr std::size_t growth() const {
        return (batch_size / size + 1) * Aead::tag_size;
    }
    /// How many pieces of `step` bytes there are in `bytes`, which may reach the payload's end.
    [[nodiscard]] constexpr std::uint64_t count(std::uint64_t bytes, std::size_t step,
                                                bool ends) const {
        if (!ends) return bytes / step;
        return (bytes - std::min<std::uint64_t>(bytes, lookahead())) / step + 1;
    }
};

/// The key and the rules of one payload.
class PayloadCipher {
public:
    virtual ~PayloadCipher() = default;

    [[nodiscard]] virtual Chunking chunking() const = 0;
    [[nodiscard]] virtual Aead make_aead() const = 0;
    [[nodiscard]] virtual Nonce nonce(std::uint64_t chunk, bool last) const = 0;
};

struct ByteRange {
    std::uint64_t offset = 0;
    std::uint64_t length = UINT64_MAX;
};

/// A plaintext, or part of one, that has zeros wherever it did not authenticate.
struct Salvaged {
    std::uint64_t size = 0;
    std::vector<ByteRange> lost; ///< in order
    bool end_is_lost = false;    ///< so there may have been more

    [[nodiscard]] bool is_whole() const { return lost.empty() && !end_is_lost; }
};

/// One thread's use of a cipher, on runs of chunks that start at chunk number `first`, and with
/// `ends` reach the payload's end.
class ChunkCoder {
public:
    /// Hears how much of the output is authentic so far.
    using OnOpened = std::function<void(std::size_t)>;

    explicit ChunkCoder(const PayloadCipher& cipher)
        : cipher_(cipher), chunking_(cipher.chunking()), aead_(cipher.make_aead()) {}

    [[nodiscard]] ByteView seal(std::uint64_t first, ByteView plain, bool ends,
                                MutableByteView out) const;
    /// Errors give offsets from `position`, which is that of chunk zero.
    void open(std::uint64_t first, ByteView sealed, bool ends, std::uint64_t position,
              MutableByteView out, const OnOpened& on_opened) const;
    [[nodiscard]] Salvaged salvage(std::uint64_t first, ByteView sealed, bool ends,
                                   MutableByteView out) const;

private:
    enum class Verdict {
        intact,
        misplaced, ///< the chunk is intact, but the file's end is in the wrong place
        damaged,
    };
    [[nodiscard]] Verdict open_one(std::uint64_t number, ByteView chunk, bool last,
                                   MutableByteView out) const;

    const PayloadCipher& cipher_;
    Chunking chunking_;
    Aead aead_;
};

/// For damage to an encrypted file, from the rest of which something may still be recovered.
[[nodiscard]] Error damaged_in_part(const std::string& cause);
[[nodiscard]] Error cut_short_at(std::uint64_t position);

} // namespace pkx
