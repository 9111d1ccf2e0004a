#pragma once

#include "core/io.hpp"

namespace pkx {

/// A source whose next bytes can be looked at before they are read. A view lasts until the next
/// call.
class PeekSource final : public Source, RandomAccess {
public:
    /// `before` comes ahead of the source's own bytes.
    explicit PeekSource(Source& source, ByteView before = {})
        : source_(source), taken_(to_secret_bytes(before)) {}

    /// The next `size` bytes, unless the end comes first.
    [[nodiscard]] std::string_view peek(std::size_t size);
    /// The next line with its line feed, which is missing if the end or `limit` bytes come first.
    /// It waits for nothing beyond that line.
    [[nodiscard]] std::string_view peek_line(std::size_t limit);
    /// Drops bytes that were peeked at.
    void skip(std::size_t size) { start_ += size; }

    std::size_t read(MutableByteView out) override;
    std::size_t read_available(MutableByteView out) override;
    void interrupt() override { source_.interrupt(); }
    void require_unchanged() const override { source_.require_unchanged(); }
    RandomAccess* random_access() override;
    [[nodiscard]] std::optional<std::uint64_t> size_hint() const override;

private:
    std::size_t read_at(std::uint64_t offset, MutableByteView out) override;
    [[nodiscard]] ByteView held() const { return ByteView(taken_).subspan(start_); }
    std::size_t read_held(MutableByteView out);
    /// Holds up to `size` more bytes, fetched by one of the source's methods. Returns how many.
    std::size_t take(std::size_t size, std::size_t (Source::*fetch)(MutableByteView));

    Source& source_;
    SecretBytes taken_;
    std::size_t start_ = 0;
};

} // namespace pkx
