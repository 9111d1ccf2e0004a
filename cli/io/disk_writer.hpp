// Writes a new regular file as fast as the disk takes it.
#pragma once

#include "cli/io/descriptor.hpp"
#include "core/io.hpp"

#include <future>

namespace pkx::cli {

/// A file must reach the disk before it is published, so the page cache would only add a copy and
/// a wait at the end. Past its first megabytes, a file is therefore written directly, one block in
/// the background while the next is filled.
class DiskWriter final : public Sink {
public:
    explicit DiskWriter(const Descriptor& file) : file_(file) {}
    DiskWriter(const DiskWriter&) = delete;

    void write(ByteView bytes) override;
    /// Hands the rest to the kernel, and starts its write-back.
    void finish();

private:
    void submit();
    void write_block(ByteView block) const;

    const Descriptor& file_;
    std::size_t cached_ = 0;
    Buffer filling_;
    std::size_t filled_ = 0;
    Buffer flying_;
    std::future<void> flight_; // last, so that it is awaited before the buffers go
};

} // namespace pkx::cli
