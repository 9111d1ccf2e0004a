#include "stream/payload.hpp"

#include "core/ct.hpp"
#include "core/error.hpp"
#include "stream/pipeline.hpp"

namespace pkx {
namespace {

constexpr std::size_t sealed_batch_size = chunks_per_batch * sealed_chunk_size;
constexpr std::size_t tags_per_batch_size = chunks_per_batch * chunk_tag_size;

MessageKeys write_prefix(const FileKey& key, const Digest& context, Rng& rng, Sink& out) {
    Bytes prefix(payload_salt_size);
    rng.fill(prefix);
    MessageKeys keys(key, prefix, context);
    append(prefix, keys.commitment());
    out.write(prefix);
    return keys;
}

Error cut_short(std::uint64_t position) {
    return damaged("the file is cut short at offset " + std::to_string(position));
}

MessageKeys read_prefix(const FileKey& key, const Digest& context, Source& payload,
                        std::uint64_t position) {
    std::array<std::uint8_t, payload_prefix_size> prefix{};
    if (const std::size_t size = payload.read(prefix); size != prefix.size()) {
        throw cut_short(position + size);
    }
    MessageKeys keys(key, ByteView(prefix).first(payload_salt_size), context);
    // The commitment is stored in the clear.
    if (!ct::declassify(ct::equal(keys.commitment(), ByteView(prefix).last(commitment_size)))) {
        throw damaged("the header, or the key commitment at offset " + std::to_string(position) +
                      ", is damaged or altered");
    }
    return keys;
}

/// A message ends in a chunk that is short, and may be empty.
ByteView seal_chunks(const ChunkCipher& cipher, const Batch& batch, MutableByteView out) {
    const std::size_t count = batch.input.size() / chunk_size + (batch.last ? 1 : 0);
    for (std::size_t i = 0; i < count; ++i) {
        const ByteView rest = batch.input.subspan(i * chunk_size);
        cipher.seal(batch.index * chunks_per_batch + i,
                    rest.first(std::min(chunk_size, rest.size())),
                    out.subspan(i * sealed_chunk_size));
    }
    return out.first(batch.input.size() + count * chunk_tag_size);
}

/// At most `size` bytes of a source from `start`, which is zero unless it has random access.
class Window final : public Source, RandomAccess {
public:
    Window(Source& source, std::uint64_t start, std::uint64_t size)
        : source_(source), whole_(source.random_access()), start_(start), size_(size) {}

    std::size_t read(MutableByteView out) override {
        const std::size_t size = source_.read(clip(0, out));
        size_ -= size;
        return size;
    }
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

    Source& source_;
    RandomAccess* whole_;
    std::uint64_t start_;
    std::uint64_t size_;
};

} // namespace

void encrypt_payload(const FileKey& key, const Digest& context, Rng& rng, Source& plaintext,
                     Sink& out, Progress& progress) {
    const MessageKeys keys = write_prefix(key, context, rng, out);
    const auto make_transform = [&]() -> Transform {
        return [cipher = ChunkCipher(keys)](const Batch& batch, MutableByteView buffer) {
            return seal_chunks(cipher, batch, buffer);
        };
    };
    Pipeline{chunks_per_batch * chunk_size, tags_per_batch_size, make_transform}.run(plaintext, out,
                                                                                     progress);
}

PayloadReader::PayloadReader(const FileKey& key, const Digest& context, Source& payload,
                             std::uint64_t position)
    : source_(payload), position_(position), keys_(read_prefix(key, context, payload, position)) {}

std::size_t PayloadReader::open_chunks(const ChunkCipher& cipher, std::uint64_t first,
                                       ByteView sealed, bool ends, MutableByteView out) const {
    const std::size_t count = sealed.size() / sealed_chunk_size + (ends ? 1 : 0);
    for (std::size_t i = 0; i < count; ++i) {
        const ByteView rest = sealed.subspan(i * sealed_chunk_size);
        const ByteView chunk = rest.first(std::min(sealed_chunk_size, rest.size()));
        const std::uint64_t at = position_ + payload_prefix_size + (first + i) * sealed_chunk_size;
        if (chunk.size() < chunk_tag_size) throw cut_short(at + chunk.size());
        if (!cipher.open(first + i, chunk, out.subspan(i * chunk_size))) {
            throw damaged("the chunk at offset " + std::to_string(at) + " is damaged or altered" +
                          (chunk.size() < sealed_chunk_size ? ", or the file is cut short" : ""));
        }
    }
    return sealed.size() - count * chunk_tag_size;
}

void PayloadReader::decrypt(Sink& out, ByteRange range, Progress& progress) {
    constexpr std::uint64_t far_beyond_any_file = std::uint64_t{1} << 60;
    const std::uint64_t begin = std::min(range.offset, far_beyond_any_file);
    const std::uint64_t end = begin + std::min(range.length, far_beyond_any_file);
    // Starting no later than the last chunk tells a range past the end from a truncated file.
    const std::uint64_t first =
        source_.random_access() == nullptr
            ? 0
            : std::min(begin / chunk_size, source_.size_hint().value_or(0) / sealed_chunk_size);
    const std::uint64_t past_last = std::max(first + 1, divide_rounding_up(end, chunk_size));
    const std::uint64_t window_size = (past_last - first) * sealed_chunk_size;

    const auto make_transform = [&]() -> Transform {
        return [&, cipher = ChunkCipher(keys_)](const Batch& batch, MutableByteView buffer) {
            const std::uint64_t number = first + batch.index * chunks_per_batch;
            const bool ends =
                batch.last && batch.index * sealed_batch_size + batch.input.size() < window_size;
            const std::uint64_t from = number * chunk_size;
            const std::uint64_t to = from + open_chunks(cipher, number, batch.input, ends, buffer);
            if (ends && begin > to) {
                throw Error(Fault::usage, "the range starts past the end of the plaintext",
                            "give an offset of at most " + std::to_string(to));
            }
            return ByteView(buffer)
                .first(std::clamp(end, from, to) - from)
                .subspan(std::clamp(begin, from, to) - from);
        };
    };
    Window window(source_, first * sealed_chunk_size, window_size);
    Pipeline{sealed_batch_size, 0, make_transform}.run(window, out, progress);
}

void PayloadReader::reencrypt(const FileKey& key, const Digest& context, Rng& rng, Sink& out,
                              Progress& progress) {
    const MessageKeys new_keys = write_prefix(key, context, rng, out);
    const auto make_transform = [&]() -> Transform {
        return [this, opener = ChunkCipher(keys_), sealer = ChunkCipher(new_keys),
                plain = SecretBytes()](const Batch& batch, MutableByteView buffer) mutable {
            plain.resize(std::max(plain.size(), batch.input.size() + 1));
            const std::size_t size =
                open_chunks(opener, batch.index * chunks_per_batch, batch.input, batch.last, plain);
            return seal_chunks(sealer, {batch.index, ByteView(plain).first(size), batch.last},
                               buffer);
        };
    };
    Pipeline{sealed_batch_size, 0, make_transform}.run(source_, out, progress);
}

} // namespace pkx
