#include "core/secret.hpp"

#include "platform/memory.hpp"

#include <sodium.h>

#include <cstdlib>
#include <new>

namespace pkx {
namespace {

constexpr std::size_t cache_line = 64;
constexpr std::size_t huge_page = 2 * MiB;

// Aligned allocation is several times slower than plain, and small blocks gain nothing from it.
std::size_t alignment_for(std::size_t size) {
    if (size >= huge_page / 2) return huge_page;
    return size > 2 * cache_line ? cache_line : alignof(std::max_align_t);
}

} // namespace

void wipe(MutableByteView bytes) {
    if (!bytes.empty()) sodium_memzero(bytes.data(), bytes.size());
}

void* allocate_aligned(std::size_t size) {
    const std::size_t alignment = alignment_for(size);
    const std::size_t padded = divide_rounding_up(size, alignment) * alignment;
    if (padded < size) throw std::bad_alloc();
    if (alignment == cache_line) {
        // By hand, since glibc's aligned allocation bypasses its per-thread cache, which costs the
        // quickest decapsulations a sixth of their time. The byte before says how far it moved.
        auto* block = static_cast<std::uint8_t*>(std::malloc(size + cache_line));
        if (block == nullptr) throw std::bad_alloc();
        const std::size_t offset =
            cache_line - reinterpret_cast<std::uintptr_t>(block) % cache_line;
        block[offset - 1] = static_cast<std::uint8_t>(offset);
        return block + offset;
    }
    void* memory = ::operator new (padded, std::align_val_t{alignment});
    // Page faults would otherwise cost more than reading a large key.
    if (alignment == huge_page) platform::prefer_huge_pages(memory, padded);
    return memory;
}

void wipe_and_free(void* memory, std::size_t size, std::size_t used) {
    auto* bytes = static_cast<std::uint8_t*>(memory);
    wipe({bytes, used});
    if (alignment_for(size) == cache_line) return std::free(bytes - bytes[-1]);
    ::operator delete (memory, std::align_val_t{alignment_for(size)});
}

} // namespace pkx
