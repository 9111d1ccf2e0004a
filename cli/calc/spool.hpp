// A stream that can be read again, since encrypting a table takes two passes.
#pragma once

#include "cli/io/descriptor.hpp"
#include "core/io.hpp"
#include "stream/chunk_cipher.hpp"

namespace pkx::cli {

/// The start stays in memory. The rest goes to a file without a name, encrypted under a key that
/// only this process ever has. It is for one thread.
class Spool final : public RandomAccess {
public:
    explicit Spool(Source& stream);

    [[nodiscard]] std::uint64_t size() const { return size_; }
    std::size_t read_at(std::uint64_t offset, MutableByteView out) override;

private:
    [[nodiscard]] ByteView chunk(std::uint64_t number);

    std::vector<SecretBytes> in_memory_;
    std::uint64_t size_ = 0;
    MessageKeys keys_;
    std::optional<ChunkCipher> cipher_;
    Descriptor file_;
    SecretBytes plain_;
    Bytes sealed_;
};

} // namespace pkx::cli
