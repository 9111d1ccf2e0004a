// Blocks of memory that know their own size.
#pragma once

#include <cstddef>

namespace pkx::platform {

/// As malloc.
[[nodiscard]] void* allocate_block(std::size_t size);
/// At least what was asked for, and all of it may be written. The block is not null.
[[nodiscard]] std::size_t block_size(void* block);
void free_block(void* block);

} // namespace pkx::platform
