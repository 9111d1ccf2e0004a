// Where the engine's bytes come from and go to. Failures are Errors.
#pragma once

#include "core/secret.hpp"

#include <optional>

namespace pkx {

/// Bytes that several threads can read at once.
class RandomAccess {
public:
    virtual ~RandomAccess() = default;
    /// Fills `out` unless the end comes first, and returns how much it read.
    virtual std::size_t read_at(std::uint64_t offset, MutableByteView out) = 0;
};

class Source {
public:
    virtual ~Source() = default;
    /// Fills `out` unless the end comes first, and returns how much it read.
    virtual std::size_t read(MutableByteView out) = 0;
    /// The same, except that a slow stream returns after a moment with what has arrived. Only the
    /// end gives zero.
    virtual std::size_t read_available(MutableByteView out) { return read(out); }
    /// From any thread: a read that is waiting for a stream throws, and so does any later one.
    virtual void interrupt() {}
    /// Throws if what was read may be torn, because it changed meanwhile.
    virtual void require_unchanged() const {}
    /// What read has not yet returned, at offsets from zero; null if it can only be streamed.
    virtual RandomAccess* random_access() { return nullptr; }
    /// A guess at how much is left. A file may grow or shrink, so nothing may rely on it.
    [[nodiscard]] virtual std::optional<std::uint64_t> size_hint() const { return std::nullopt; }
};

class Sink {
public:
    virtual ~Sink() = default;
    virtual void write(ByteView bytes) = 0;
};

/// Reads bytes that must outlive it.
class MemorySource final : public Source, RandomAccess {
public:
    explicit MemorySource(ByteView bytes) : rest_(bytes) {}

    std::size_t read(MutableByteView out) override {
        const std::size_t size = read_at(0, out);
        rest_ = rest_.subspan(size);
        return size;
    }
    RandomAccess* random_access() override { return this; }
    [[nodiscard]] std::optional<std::uint64_t> size_hint() const override { return rest_.size(); }

private:
    std::size_t read_at(std::uint64_t offset, MutableByteView out) override {
        const ByteView from = rest_.subspan(std::min<std::uint64_t>(offset, rest_.size()));
        const std::size_t size = std::min(out.size(), from.size());
        std::copy_n(from.begin(), size, out.begin());
        return size;
    }

    ByteView rest_;
};

class MemorySink final : public Sink {
public:
    void write(ByteView bytes) override { append(bytes_, bytes); }
    [[nodiscard]] ByteView view() const { return bytes_; }

private:
    SecretBytes bytes_;
};

class NullSink final : public Sink {
public:
    void write(ByteView /*bytes*/) override {}
};

} // namespace pkx
