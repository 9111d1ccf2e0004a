#pragma once

#include "core/error.hpp"
#include "core/io.hpp"

namespace pkx {

/// Reads what it can of a failing source. With random access, each block that cannot be read is
/// zeros. A stream ends at its first error.
class ForgivingSource final : public Source, RandomAccess {
public:
    explicit ForgivingSource(Source& source) : source_(source), whole_(source.random_access()) {}

    /// What ended a stream early.
    [[nodiscard]] const std::optional<Error>& failure() const { return failure_; }

    std::size_t read(MutableByteView out) override;
    void interrupt() override { source_.interrupt(); }
    RandomAccess* random_access() override { return whole_ != nullptr ? this : nullptr; }
    [[nodiscard]] std::optional<std::uint64_t> size_hint() const override;

private:
    std::size_t read_at(std::uint64_t offset, MutableByteView out) override;
    std::size_t read_stream(MutableByteView out);
    /// From the source's own offset.
    std::size_t read_by_blocks(std::uint64_t offset, MutableByteView out);

    Source& source_;
    RandomAccess* whole_;
    std::uint64_t start_ = 0; // with random access, the source itself never moves on
    std::optional<Error> failure_;
};

} // namespace pkx
