// Room for vectors of many megabytes.
#pragma once

#include <cstddef>
#include <vector>

namespace pkx {

/// Has all cores take the page faults of an unused block, on huge pages where they fit.
void prepare_pages(void* memory, std::size_t size);

/// Empty, with room for `count` items. Otherwise the one thread that fills it would spend longer
/// on page faults than on the filling.
template <class T>
[[nodiscard]] std::vector<T> vector_with_room(std::size_t count) {
    std::vector<T> items;
    items.reserve(count);
    prepare_pages(items.data(), count * sizeof(T));
    return items;
}

} // namespace pkx
