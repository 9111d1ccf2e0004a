#include "platform/heap.hpp"

#include <malloc.h>

namespace pkx::platform {

void* allocate_block(std::size_t size) {
    return malloc(size);
}

std::size_t block_size(void* block) {
    return malloc_usable_size(block);
}

void free_block(void* block) {
    free(block);
}

} // namespace pkx::platform
