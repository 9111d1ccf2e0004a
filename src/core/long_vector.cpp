#include "core/long_vector.hpp"

#include "core/bytes.hpp"
#include "core/parallel.hpp"
#include "platform/memory.hpp"

#include <memory>

namespace pkx {

void prepare_pages(void* memory, std::size_t size) {
    constexpr std::size_t page = 2 * MiB;
    if (std::align(page, page, memory, size) == nullptr) return;
    platform::prefer_huge_pages(memory, size / page * page);
    parallel_for(size / page, Microseconds(200),
                 [&](std::size_t i) { static_cast<std::uint8_t*>(memory)[i * page] = 0; });
}

} // namespace pkx
