#include "cli/io/disk_writer.hpp"

#include "platform/files.hpp"

#include <unistd.h>

namespace pkx::cli {
namespace {

// A Buffer of this size is aligned to a huge page, which satisfies any device.
constexpr std::size_t block_size = 4 * MiB;
constexpr std::size_t cached_prefix = 2 * MiB;

} // namespace

void DiskWriter::write(ByteView bytes) {
    const ByteView prefix = bytes.first(std::min(bytes.size(), cached_prefix - cached_));
    file_.write(prefix);
    cached_ += prefix.size();
    for (MemorySource rest(bytes.subspan(prefix.size())); rest.size_hint() != 0;) {
        if (filling_.size() == 0) filling_ = Buffer(block_size);
        filled_ += rest.read(filling_.mutable_view().subspan(filled_));
        if (filled_ == block_size) submit();
    }
}

void DiskWriter::submit() {
    if (flight_.valid()) flight_.get();
    std::swap(filling_, flying_);
    filled_ = 0;
    flight_ = std::async(std::launch::async | std::launch::deferred,
                         [this] { write_block(flying_.view()); });
}

void DiskWriter::write_block(ByteView block) const {
    if (platform::set_direct_writes(file_.get(), true)) {
        const ssize_t size = ::write(file_.get(), block.data(), block.size());
        if (size < 0 && errno != EINVAL && errno != EINTR)
            throw system_error("write", file_.name());
        block = block.subspan(std::max<ssize_t>(size, 0));
        if (!platform::set_direct_writes(file_.get(), false))
            throw system_error("write", file_.name());
    }
    // Some file systems refuse direct writes, and a short one leaves the offset unaligned.
    if (block.empty()) return;
    file_.write(block);
    platform::start_write_back(file_.get());
}

void DiskWriter::finish() {
    if (flight_.valid()) flight_.get();
    file_.write(filling_.view().first(std::exchange(filled_, 0)));
    filling_ = Buffer();
    flying_ = Buffer();
    platform::start_write_back(file_.get());
}

} // namespace pkx::cli
