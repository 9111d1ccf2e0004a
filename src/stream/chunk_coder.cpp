#include "stream/chunk_coder.hpp"

#include "core/topic.hpp"

namespace pkx {
namespace {

ByteView piece_of(ByteView bytes, std::size_t index, std::size_t step) {
    return bytes.subspan(index * step, std::min(step, bytes.size() - index * step));
}

} // namespace

Error damaged_in_part(const std::string& cause) {
    return {Fault::bad_input, cause, damaged(cause).remedy(), Topic::salvage};
}

Error cut_short_at(std::uint64_t position) {
    return damaged_in_part("the file is cut short at offset " + std::to_string(position));
}

ByteView ChunkCoder::seal(std::uint64_t first, ByteView plain, bool ends,
                          MutableByteView out) const {
    const std::size_t count = chunking_.count(plain.size(), chunking_.size, ends);
    for (std::size_t i = 0; i < count; ++i) {
        aead_.seal(cipher_.nonce(first + i, ends && i + 1 == count),
                   piece_of(plain, i, chunking_.size), out.subspan(i * chunking_.sealed_size()));
    }
    return out.first(plain.size() + count * Aead::tag_size);
}

ChunkCoder::Verdict ChunkCoder::open_one(std::uint64_t number, ByteView chunk, bool last,
                                         MutableByteView out) const {
    const auto opens_as = [&](bool end) {
        return aead_.open(cipher_.nonce(number, end), chunk, out);
    };
    const bool marks_last = chunking_.last_may_be_full;
    const bool is_needless = marks_last && number != 0 && chunk.size() == Aead::tag_size;
    if (chunk.size() < Aead::tag_size || is_needless) return Verdict::damaged;
    if (opens_as(last)) return Verdict::intact;
    const bool could_be_either = marks_last && chunk.size() == chunking_.sealed_size();
    return could_be_either && opens_as(!last) ? Verdict::misplaced : Verdict::damaged;
}

void ChunkCoder::open(std::uint64_t first, ByteView sealed, bool ends, std::uint64_t position,
                      MutableByteView out, const OnOpened& on_opened) const {
    const std::size_t step = chunking_.sealed_size();
    const std::size_t count = chunking_.count(sealed.size(), step, ends);
    for (std::size_t i = 0; i < count; ++i) {
        const ByteView chunk = piece_of(sealed, i, step);
        const bool last = ends && i + 1 == count;
        const Verdict verdict = open_one(first + i, chunk, last, out.subspan(i * chunking_.size));
        if (verdict != Verdict::damaged) {
            on_opened(i * chunking_.size + chunk.size() - Aead::tag_size);
        }
        if (verdict == Verdict::intact) continue;

        const std::uint64_t at = position + (first + i) * step;
        if (verdict == Verdict::misplaced && !last) {
            throw damaged_in_part("it has extra bytes at offset " + std::to_string(at + step));
        }
        if (verdict == Verdict::misplaced || chunk.size() < Aead::tag_size) {
            throw cut_short_at(at + chunk.size());
        }
        throw damaged_in_part("the chunk at offset " + std::to_string(at) +
                              " is damaged or altered" +
                              (chunk.size() < step ? ", or the file is cut short" : ""));
    }
}

Salvaged ChunkCoder::salvage(std::uint64_t first, ByteView sealed, bool ends,
                             MutableByteView out) const {
    const std::size_t step = chunking_.sealed_size();
    const std::size_t count = chunking_.count(sealed.size(), step, ends);
    Salvaged result;
    for (std::size_t i = 0; i < count; ++i) {
        const ByteView chunk = piece_of(sealed, i, step);
        const bool last = ends && i + 1 == count;
        const MutableByteView plain =
            out.subspan(result.size, chunk.size() - std::min(chunk.size(), Aead::tag_size));
        const Verdict verdict = open_one(first + i, chunk, last, plain);
        if (verdict == Verdict::damaged) {
            std::ranges::fill(plain, 0);
            result.lost.push_back({result.size, plain.size()});
        }
        result.size += plain.size();
        result.end_is_lost = last && verdict != Verdict::intact;
    }
    return result;
}

} // namespace pkx
