#include "core/secret.hpp"

#include <sodium.h>
#include <sys/mman.h>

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
    void* memory = ::operator new (padded, std::align_val_t{alignment});
    // Page faults would otherwise cost more than reading a large key. This is only advice.
    if (alignment == huge_page) madvise(memory, padded, MADV_HUGEPAGE);
    return memory;
}

void wipe_and_free(void* memory, std::size_t size, std::size_t used) {
    wipe({static_cast<std::uint8_t*>(memory), used});
    ::operator delete (memory, std::align_val_t{alignment_for(size)});
}

} // namespace pkx
