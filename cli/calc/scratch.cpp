#include "cli/calc/scratch.hpp"

#include "platform/files.hpp"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>

namespace pkx::cli {
namespace {

constexpr std::uint64_t stash_share_of_free_room = 16;

std::string scratch_folder() {
    const char* chosen = std::getenv("TMPDIR");
    return chosen != nullptr && *chosen != '\0' ? chosen : "/var/tmp";
}

Descriptor nameless_file() {
    const std::string folder = scratch_folder();
    const std::string name = "a temporary file in " + folder;
    std::string path = folder + "/pkx-XXXXXX";
    const int fd = platform::open_temporary(path.data());
    if (fd < 0) throw system_error("create", name);
    unlink(path.c_str());
    return {fd, name};
}

Nonce nonce_of(std::uint64_t offset) {
    Nonce nonce{};
    copy_bytes(bytes_of(std::array{offset}), nonce);
    return nonce;
}

/// It lasts until the thread's next call.
MutableByteView room_for_sealed(std::size_t size) {
    thread_local Bytes room;
    room.resize(std::max(room.size(), ScratchFile::sealed_size(size)));
    return std::span(room).first(ScratchFile::sealed_size(size));
}

std::uint64_t room_for_stash() {
    const std::string folder = scratch_folder();
    std::error_code error;
    const std::uint64_t free = std::filesystem::space(folder, error).available;
    return error || platform::is_in_memory(folder.c_str()) ? 0 : free / stash_share_of_free_room;
}

} // namespace

ScratchFile::ScratchFile() : file_(nameless_file()), key_(Rng::system().draw<Seed>()) {}

std::uint64_t ScratchFile::append(ByteView record) {
    const MutableByteView sealed = room_for_sealed(record.size());
    const std::uint64_t offset = size_.fetch_add(sealed.size());
    cipher().seal(nonce_of(offset), record, sealed);
    for (std::size_t done = 0; done < sealed.size();) {
        const ssize_t size = pwrite(file_.get(), &sealed[done], sealed.size() - done,
                                    static_cast<off_t>(offset + done));
        if (size < 0 && errno != EINTR) throw system_error("write", file_.name());
        done += std::max<ssize_t>(size, 0);
    }
    return offset;
}

void ScratchFile::read(std::uint64_t offset, MutableByteView record) const {
    const MutableByteView sealed = room_for_sealed(record.size());
    if (file_.read(sealed, offset) != sealed.size() ||
        !cipher().open(nonce_of(offset), sealed, record)) {
        throw system_error("read", file_.name(), EIO);
    }
}

ScratchStash::ScratchStash() : room_(room_for_stash()) {
    try {
        if (room_ != 0) file_.emplace();
    } catch (const Error&) {
        room_ = 0;
    }
}

std::optional<std::uint64_t> ScratchStash::put(ByteView bytes) {
    if (!file_ || file_->size() + bytes.size() >= room_) return std::nullopt;
    try {
        return file_->append(bytes);
    } catch (const Error&) {
        room_ = 0;
        return std::nullopt;
    }
}

void ScratchStash::get(std::uint64_t place, MutableByteView out) {
    file_.value().read(place, out);
}

} // namespace pkx::cli
