#include "stream/payload.hpp"

#include "stream/pipeline.hpp"

namespace pkx {
namespace {

/// How many bytes must follow a full chunk to show that it is not the last.
std::size_t lookahead_of(Chunking chunking) {
    return chunking.last_may_be_full ? 1 : 0;
}

/// How many pieces of `step` bytes there are in `size`, which may reach the payload's end.
std::uint64_t chunks_in(Chunking chunking, std::uint64_t size, std::size_t step, bool ends) {
    if (!ends) return size / step;
    return (size - std::min<std::uint64_t>(size, lookahead_of(chunking))) / step + 1;
}

ByteView piece_of(ByteView bytes, std::size_t index, std::size_t step) {
    return bytes.subspan(index * step, std::min(step, bytes.size() - index * step));
}

/// Room for the tags of a batch, and of an empty chunk after it.
std::size_t growth_of(Chunking chunking) {
    return (batch_size / chunking.size + 1) * Aead::tag_size;
}

/// One thread's use of a cipher, on runs of chunks that start at chunk number `first`.
class ChunkCoder {
public:
    explicit ChunkCoder(const PayloadCipher& cipher)
        : cipher_(cipher), chunking_(cipher.chunking()), aead_(cipher.make_aead()) {}

    [[nodiscard]] ByteView seal(std::uint64_t first, ByteView plain, bool ends,
                                MutableByteView out) const {
        const std::size_t count = chunks_in(chunking_, plain.size(), chunking_.size, ends);
        for (std::size_t i = 0; i < count; ++i) {
            aead_.seal(cipher_.nonce(first + i, ends && i + 1 == count),
                       piece_of(plain, i, chunking_.size),
                       out.subspan(i * chunking_.sealed_size()));
        }
        return out.first(plain.size() + count * Aead::tag_size);
    }

    /// After each chunk, `on_opened` hears how much of `out` is authentic. Errors give offsets
    /// from `position`, which is that of chunk zero.
    template <class Listener>
    void open(std::uint64_t first, ByteView sealed, bool ends, std::uint64_t position,
              MutableByteView out, const Listener& on_opened) const {
        const std::size_t step = chunking_.sealed_size();
        const std::size_t count = chunks_in(chunking_, sealed.size(), step, ends);
        for (std::size_t i = 0; i < count; ++i) {
            const ByteView chunk = piece_of(sealed, i, step);
            const std::uint64_t at = position + (first + i) * step;
            if (chunk.size() < Aead::tag_size) throw cut_short_at(at + chunk.size());
            const auto opens_as = [&](bool last) {
                const bool opens = aead_.open(cipher_.nonce(first + i, last), chunk,
                                              out.subspan(i * chunking_.size));
                if (opens) on_opened(i * chunking_.size + chunk.size() - Aead::tag_size);
                return opens;
            };
            const bool last = ends && i + 1 == count;
            const bool is_needless =
                chunking_.last_may_be_full && first + i != 0 && chunk.size() == Aead::tag_size;
            if (!is_needless && opens_as(last)) continue;
            // The chunk itself may be intact, and the file's end in the wrong place.
            if (chunking_.last_may_be_full && chunk.size() == step && opens_as(!last)) {
                throw last ? cut_short_at(at + step)
                           : damaged("it has extra bytes at offset " + std::to_string(at + step));
            }
            throw damaged("the chunk at offset " + std::to_string(at) + " is damaged or altered" +
                          (chunk.size() < step ? ", or the file is cut short" : ""));
        }
    }

private:
    const PayloadCipher& cipher_;
    Chunking chunking_;
    Aead aead_;
};

/// At most `size` bytes of a source from `start`, which is zero unless it has random access.
class Window final : public Source, RandomAccess {
public:
    Window(Source& source, std::uint64_t start, std::uint64_t size)
        : source_(source), whole_(source.random_access()), start_(start), size_(size) {}

    std::size_t read(MutableByteView out) override { return taken(source_.read(clip(0, out))); }
    std::size_t read_available(MutableByteView out) override {
        return size_ == 0 ? 0 : taken(source_.read_available(clip(0, out)));
    }
    void interrupt() override { source_.interrupt(); }
    RandomAccess* random_access() override { return whole_ != nullptr ? this : nullptr; }
    [[nodiscard]] std::optional<std::uint64_t> size_hint() const override {
        const auto size = source_.size_hint();
        return size ? std::optional(std::min(size_, *size - start_)) : std::nullopt;
    }

private:
    std::size_t read_at(std::uint64_t offset, MutableByteView out) override {
        return whole_->read_at(start_ + offset, clip(offset, out));
    }
    [[nodiscard]] MutableByteView clip(std::uint64_t offset, MutableByteView out) const {
        return out.first(std::min<std::uint64_t>(out.size(), size_ - std::min(size_, offset)));
    }
    std::size_t taken(std::size_t size) {
        size_ -= size;
        return size;
    }

    Source& source_;
    RandomAccess* whole_;
    std::uint64_t start_;
    std::uint64_t size_;
};

} // namespace

Error cut_short_at(std::uint64_t position) {
    return damaged("the file is cut short at offset " + std::to_string(position));
}

void encrypt_payload(const PayloadCipher& cipher, Source& plaintext, Sink& out,
                     Progress& progress) {
    const auto make_transform = [&]() -> Transform {
        return [coder = ChunkCoder(cipher)](const Batch& batch, BatchOutput& output) {
            output.ready = coder.seal(batch.first_unit, batch.input, batch.last, output.space);
        };
    };
    const Chunking chunking = cipher.chunking();
    const Pipeline pipeline{.unit_size = chunking.size,
                            .units_per_batch = batch_size / chunking.size,
                            .lookahead = lookahead_of(chunking),
                            .growth = growth_of(chunking),
                            .make_transform = make_transform};
    pipeline.run(plaintext, out, progress);
}

void PayloadReader::decrypt(Sink& out, ByteRange range, Progress& progress) {
    constexpr std::uint64_t far_beyond_any_file = std::uint64_t{1} << 60;
    const Chunking chunking = cipher_->chunking();
    const std::size_t step = chunking.sealed_size();
    const std::uint64_t begin = std::min(range.offset, far_beyond_any_file);
    const std::uint64_t end = begin + std::min(range.length, far_beyond_any_file);
    // Starting no later than the last chunk tells a range past the end from a truncated file.
    const std::uint64_t seekable =
        source_.random_access() != nullptr ? source_.size_hint().value_or(0) : 0;
    const std::uint64_t first =
        std::min(begin / chunking.size, chunks_in(chunking, seekable, step, true) - 1);
    const std::uint64_t past_last =
        std::max<std::uint64_t>(first + 1, divide_rounding_up(end, chunking.size));
    const std::uint64_t window_size = (past_last - first) * step + lookahead_of(chunking);

    const auto make_transform = [&]() -> Transform {
        return [&, coder = ChunkCoder(*cipher_)](const Batch& batch, BatchOutput& output) {
            const bool ends =
                batch.last && batch.first_unit * step + batch.input.size() < window_size;
            const std::uint64_t number = first + batch.first_unit;
            const std::uint64_t from = number * chunking.size;
            std::uint64_t to = from;
            coder.open(number, batch.input, ends, position_, output.space, [&](std::size_t size) {
                to = from + size;
                output.ready = output.space.first(std::clamp(end, from, to) - from)
                                   .subspan(std::clamp(begin, from, to) - from);
            });
            if (ends && begin > to) {
                throw Error(Fault::usage, "the range starts past the end of the plaintext",
                            "give an offset of at most " + std::to_string(to));
            }
        };
    };
    const Pipeline pipeline{.unit_size = step,
                            .units_per_batch = batch_size / chunking.size,
                            .lookahead = lookahead_of(chunking),
                            .make_transform = make_transform};
    Window window(source_, first * step, window_size);
    pipeline.run(window, out, progress);
}

void PayloadReader::reencrypt(const PayloadCipher& to, Sink& out, Progress& progress) {
    const Chunking before = cipher_->chunking();
    const Chunking after = to.chunking();
    const std::size_t unit = std::max(before.size, after.size); // whole chunks of both
    const auto make_transform = [&]() -> Transform {
        return [&, opener = ChunkCoder(*cipher_), sealer = ChunkCoder(to),
                plain = SecretBytes()](const Batch& batch, BatchOutput& output) mutable {
            const std::uint64_t offset = batch.first_unit * unit;
            plain.resize(std::max(plain.size(), batch.input.size() + 1));
            std::size_t size = 0;
            opener.open(offset / before.size, batch.input, batch.last, position_, plain,
                        [&](std::size_t opened) { size = opened; });
            output.ready = sealer.seal(offset / after.size, ByteView(plain).first(size), batch.last,
                                       output.space);
        };
    };
    // Looking past an empty last chunk keeps it in one batch with the plaintext's end.
    const Pipeline pipeline{.unit_size = unit / before.size * before.sealed_size(),
                            .units_per_batch = batch_size / unit,
                            .lookahead = Aead::tag_size + 1,
                            .growth = growth_of(after),
                            .make_transform = make_transform};
    pipeline.run(source_, out, progress);
}

} // namespace pkx
