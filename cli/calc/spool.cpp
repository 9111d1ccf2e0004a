#include "cli/calc/spool.hpp"

namespace pkx::cli {
namespace {

constexpr std::size_t chunk_size = 16 * KiB;
constexpr std::size_t chunks_in_memory = 16 * MiB / chunk_size;

} // namespace

Spool::Spool(Source& stream) : stream_(stream), plain_(chunk_size) {}

void Spool::take_chunk() {
    const std::uint64_t number = size_ / chunk_size;
    const std::size_t size = stream_.read(plain_);
    size_ += size;
    ended_ = size < chunk_size;
    if (number < chunks_in_memory) return in_memory_.push_back(plain_);
    try {
        if (!file_) file_.emplace();
        file_->append(plain_);
    } catch (const Error& error) {
        throw Error(
            error.fault(), error.cause(),
            "set TMPDIR to a folder with room for the whole stream, or give the CSV as a file");
    }
}

ByteView Spool::chunk(std::uint64_t number) {
    if (number < in_memory_.size()) return in_memory_[number];
    file_.value().read((number - in_memory_.size()) * ScratchFile::sealed_size(chunk_size), plain_);
    return plain_;
}

std::size_t Spool::read_at(std::uint64_t offset, MutableByteView out) {
    while (!ended_ && size_ < offset + out.size()) take_chunk();
    out = out.first(std::min<std::uint64_t>(out.size(), size_ - std::min(offset, size_)));
    for (std::size_t done = 0; done < out.size();) {
        const std::uint64_t at = offset + done;
        done +=
            MemorySource(chunk(at / chunk_size).subspan(at % chunk_size)).read(out.subspan(done));
    }
    return out.size();
}

} // namespace pkx::cli
