// Replaces new and delete with a pair that wipes every block, since keys pass through the JSON
// library's own strings.
//
// Only main.cpp includes this: from a library, the linker would pass these over for a sanitizer's.
// Every form is here, so that no block goes back to a heap that it did not come from. The
// over-aligned forms are a set of their own, left to the types that wipe themselves.
#pragma once

#include "core/secret.hpp"
#include "platform/heap.hpp"

#include <algorithm>
#include <new>

// Clang's thread sanitizer does not let its own be replaced.
#if defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define PKX_HEAP_IS_FIXED
#endif
#endif

#if !defined(PKX_HEAP_IS_FIXED)
// NOLINTBEGIN(misc-definitions-in-headers): a replacement may not be inline
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    return pkx::platform::allocate_block(std::max<std::size_t>(size, 1));
}

void* operator new(std::size_t size) {
    void* block = operator new(size, std::nothrow);
    if (block == nullptr) throw std::bad_alloc();
    return block;
}

void operator delete(void* block) noexcept {
    if (block == nullptr) return;
    pkx::wipe({static_cast<std::uint8_t*>(block), pkx::platform::block_size(block)});
    pkx::platform::free_block(block);
}

void* operator new[](std::size_t size) {
    return operator new(size);
}

void* operator new[](std::size_t size, const std::nothrow_t& tag) noexcept {
    return operator new(size, tag);
}

void operator delete(void* block, std::size_t /*size*/) noexcept {
    operator delete(block);
}

void operator delete(void* block, const std::nothrow_t& /*tag*/) noexcept {
    operator delete(block);
}

void operator delete[](void* block) noexcept {
    operator delete(block);
}

void operator delete[](void* block, std::size_t /*size*/) noexcept {
    operator delete(block);
}

void operator delete[](void* block, const std::nothrow_t& /*tag*/) noexcept {
    operator delete(block);
}
// NOLINTEND(misc-definitions-in-headers)
#endif
