// Memory that wipes itself.
#pragma once

#include "core/bytes.hpp"

#include <algorithm>
#include <utility>

namespace pkx {

void wipe(MutableByteView bytes);

/// Past 1 KiB it is aligned to a cache line, and when large it is backed by huge pages.
[[nodiscard]] void* allocate_aligned(std::size_t size);
/// Wipes the first `used` bytes of a block of `size`, and frees it.
void wipe_and_free(void* memory, std::size_t size, std::size_t used);

template <class T>
struct WipingAllocator {
    using value_type = T;

    WipingAllocator() = default;
    template <class U>
    WipingAllocator(const WipingAllocator<U>& /*other*/) {}

    T* allocate(std::size_t n) { return static_cast<T*>(allocate_aligned(n * sizeof(T))); }
    void deallocate(T* memory, std::size_t n) {
        wipe_and_free(memory, n * sizeof(T), n * sizeof(T));
    }
    bool operator==(const WipingAllocator&) const = default;
};

template <class T>
using SecretVector = std::vector<T, WipingAllocator<T>>;
using SecretBytes = SecretVector<std::uint8_t>;

inline SecretBytes to_secret_bytes(ByteView bytes) {
    return {bytes.begin(), bytes.end()};
}

/// A key with a role. It cannot be copied, printed or compared with ==.
template <class Role, std::size_t N = 32>
class Secret {
public:
    static constexpr std::size_t size = N;

    Secret() = default;
    explicit Secret(std::span<const std::uint8_t, N> from) {
        std::copy(from.begin(), from.end(), bytes_.begin());
    }
    Secret(Secret&&) noexcept = default;
    Secret& operator=(Secret&&) noexcept = default;
    ~Secret() { wipe(bytes_); }

    [[nodiscard]] std::span<const std::uint8_t, N> view() const { return bytes_; }
    [[nodiscard]] std::span<std::uint8_t, N> mutable_view() { return bytes_; }

private:
    std::array<std::uint8_t, N> bytes_{};
};

/// Bulk memory of a fixed size. It starts uninitialised, so its pages are first touched by
/// whoever fills them.
class Buffer {
public:
    Buffer() = default;
    explicit Buffer(std::size_t size)
        : data_(static_cast<std::uint8_t*>(allocate_aligned(size))), size_(size), capacity_(size) {}
    explicit Buffer(ByteView from) : Buffer(from.size()) {
        std::copy(from.begin(), from.end(), data_);
    }
    Buffer(Buffer&& other) noexcept { *this = std::move(other); }
    Buffer& operator=(Buffer&& other) noexcept {
        std::swap(data_, other.data_);
        std::swap(size_, other.size_);
        std::swap(capacity_, other.capacity_);
        return *this;
    }
    ~Buffer() { wipe_and_free(data_, capacity_, size_); }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] ByteView view() const { return {data_, size_}; }
    [[nodiscard]] MutableByteView mutable_view() { return {data_, size_}; }
    /// Drops a tail that was never written, so that wiping need not touch its pages.
    void drop_unused(std::size_t used) { size_ = std::min(size_, used); }

private:
    std::uint8_t* data_ = nullptr;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
};

} // namespace pkx
