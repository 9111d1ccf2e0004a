// Temporary files for plaintext.
#pragma once

#include "cli/io/descriptor.hpp"
#include "core/random.hpp"
#include "formats/csv/split_cache.hpp"
#include "stream/aead.hpp"

#include <atomic>

namespace pkx::cli {

/// A file without a name in $TMPDIR or /var/tmp, encrypted under a key that only this process ever
/// has. Several threads can use it at once.
class ScratchFile {
public:
    ScratchFile();

    [[nodiscard]] std::uint64_t size() const { return size_; }
    /// The room that a record takes.
    [[nodiscard]] static constexpr std::size_t sealed_size(std::size_t size) {
        return size + Aead::tag_size;
    }
    /// Returns the record's offset.
    std::uint64_t append(ByteView record);
    /// `record` is as long as the one that is there.
    void read(std::uint64_t offset, MutableByteView record) const;

private:
    [[nodiscard]] Aead cipher() const { return {Aead::Algorithm::aes_256_gcm, key_.view()}; }

    Descriptor file_;
    Seed key_;
    std::atomic<std::uint64_t> size_ = 0;
};

/// For what can be made again, so it takes only room that nothing else is likely to need: a small
/// part of what is free, and no memory.
class ScratchStash final : public csv::Stash {
public:
    ScratchStash();

    [[nodiscard]] std::optional<std::uint64_t> put(ByteView bytes) override;
    void get(std::uint64_t place, MutableByteView out) override;

private:
    std::atomic<std::uint64_t> room_;
    std::optional<ScratchFile> file_;
};

} // namespace pkx::cli
