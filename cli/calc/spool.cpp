#include "cli/calc/spool.hpp"

#include "core/random.hpp"
#include "platform/files.hpp"

#include <unistd.h>

#include <cstdlib>

namespace pkx::cli {
namespace {

constexpr std::size_t chunk_size = 16 * KiB;
constexpr std::size_t sealed_chunk_size = chunk_size + Aead::tag_size;
constexpr std::size_t chunks_in_memory = 16 * MiB / chunk_size;

Descriptor nameless_file() {
    const char* chosen = std::getenv("TMPDIR");
    const std::string folder = chosen != nullptr && *chosen != '\0' ? chosen : "/var/tmp";
    const std::string name = "a temporary file in " + folder;
    std::string path = folder + "/pkx-XXXXXX";
    const int fd = platform::open_temporary(path.data());
    if (fd < 0) throw system_error("create", name);
    unlink(path.c_str());
    return {fd, name};
}

Nonce nonce_of(std::uint64_t number) {
    Nonce nonce{};
    copy_bytes(bytes_of(std::array{number}), nonce);
    return nonce;
}

} // namespace

Spool::Spool(Source& stream) : stream_(stream), plain_(chunk_size), sealed_(sealed_chunk_size) {}

void Spool::take_chunk() {
    const std::uint64_t number = size_ / chunk_size;
    const std::size_t size = stream_.read(plain_);
    size_ += size;
    ended_ = size < chunk_size;
    if (number < chunks_in_memory) return in_memory_.push_back(plain_);
    if (!cipher_) {
        cipher_.emplace(Aead::Algorithm::aes_256_gcm, Rng::system().draw<Seed>().view());
        file_ = nameless_file();
    }
    cipher_->seal(nonce_of(number), plain_, sealed_);
    file_.write(sealed_);
}

ByteView Spool::chunk(std::uint64_t number) {
    if (number < in_memory_.size()) return in_memory_[number];
    file_.read(sealed_, (number - in_memory_.size()) * sealed_chunk_size);
    if (!cipher_->open(nonce_of(number), sealed_, plain_))
        throw system_error("read", file_.name(), EIO);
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
