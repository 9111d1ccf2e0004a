#include "core/secret.hpp"

#include "platform/memory.hpp"

#include <sodium.h>

#include <new>

namespace pkx {
namespace {

constexpr std::size_t cache_line = 64;
constexpr std::size_t huge_page = 2 * MiB;

/// glibc's aligned allocation bypasses its per-thread cache of blocks up to this size, which would
/// cost the quickest decapsulations a sixth of their time.
constexpr std::size_t largest_unaligned = KiB;

std::align_val_t alignment_for(std::size_t size) {
    if (size >= huge_page / 2) return std::align_val_t{huge_page};
    return std::align_val_t{size > largest_unaligned ? cache_line : alignof(std::max_align_t)};
}

} // namespace

void wipe(MutableByteView bytes) {
    if (!bytes.empty()) sodium_memzero(bytes.data(), bytes.size());
}

void* allocate_aligned(std::size_t size) {
    if (size > PTRDIFF_MAX) throw std::bad_alloc(); // or rounding it up could wrap around
    void* memory = ::operator new(size, alignment_for(size));
    // Page faults would otherwise cost more than reading a large key.
    if (alignment_for(size) == std::align_val_t{huge_page}) {
        platform::prefer_huge_pages(memory, divide_rounding_up(size, huge_page) * huge_page);
    }
    return memory;
}

void wipe_and_free(void* memory, std::size_t size, std::size_t used) {
    wipe({static_cast<std::uint8_t*>(memory), used});
    ::operator delete(memory, alignment_for(size));
}

} // namespace pkx
