#include "platform/heap.hpp"

#include <cstdint>
#include <cstdlib>
#include <new>

namespace pkx::platform {
namespace {

/// Lies before each block, since POSIX's allocator does not tell sizes.
struct alignas(__STDCPP_DEFAULT_NEW_ALIGNMENT__) Header {
    std::size_t size;
};

Header* header_of(void* block) {
    return static_cast<Header*>(block) - 1;
}

} // namespace

void* allocate_block(std::size_t size) {
    if (size > SIZE_MAX - sizeof(Header)) return nullptr;
    void* memory = std::malloc(sizeof(Header) + size);
    return memory == nullptr ? nullptr : new (memory) Header{size} + 1;
}

std::size_t block_size(void* block) {
    return header_of(block)->size;
}

void free_block(void* block) {
    std::free(header_of(block));
}

} // namespace pkx::platform
