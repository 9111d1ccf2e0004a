// A stream that can be read again, since encrypting a table takes two passes.
#pragma once

#include "cli/calc/scratch.hpp"

namespace pkx::cli {

/// The start stays in memory, and the rest goes to a scratch file. The stream is read only as far
/// as is asked for, so a fault in it is met before the rest takes any room. It is for one thread.
class Spool final : public RandomAccess {
public:
    explicit Spool(Source& stream);

    /// How much of the stream has been read.
    [[nodiscard]] std::uint64_t size() const { return size_; }
    std::size_t read_at(std::uint64_t offset, MutableByteView out) override;

private:
    void take_chunk();
    [[nodiscard]] ByteView chunk(std::uint64_t number);

    Source& stream_;
    bool ended_ = false;
    std::vector<SecretBytes> in_memory_;
    std::uint64_t size_ = 0;
    std::optional<ScratchFile> file_;
    SecretBytes plain_;
};

} // namespace pkx::cli
