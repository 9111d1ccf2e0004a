#include "platform/memory.hpp"

namespace pkx::platform {

void prefer_huge_pages(void* /*memory*/, std::size_t /*size*/) {}

} // namespace pkx::platform
