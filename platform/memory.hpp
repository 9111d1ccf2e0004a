// What the system can do for blocks of memory.
#pragma once

#include <cstddef>

namespace pkx::platform {

/// Asks for huge pages behind a block that is aligned to one. It is only advice.
void prefer_huge_pages(void* memory, std::size_t size);

} // namespace pkx::platform
