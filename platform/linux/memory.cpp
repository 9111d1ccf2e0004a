#include "platform/memory.hpp"

#include <sys/mman.h>

namespace pkx::platform {

void prefer_huge_pages(void* memory, std::size_t size) {
    madvise(memory, size, MADV_HUGEPAGE);
}

} // namespace pkx::platform
