#include "core/ct.hpp"

#include <sodium.h>

// Valgrind's requests are no-ops on a real CPU, so the check runs on the code that ships.
#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#else
#define VALGRIND_MAKE_MEM_UNDEFINED(address, size) ((void)(address), (void)(size))
#define VALGRIND_MAKE_MEM_DEFINED(address, size) ((void)(address), (void)(size))
#endif

namespace pkx::ct {

Mask equal(ByteView a, ByteView b) {
    if (a.size() != b.size()) return Mask::no();
    if (a.empty()) return Mask::yes();
    return is_zero(static_cast<std::uint64_t>(sodium_memcmp(a.data(), b.data(), a.size())));
}

void copy_if(Mask condition, MutableByteView to, ByteView from) {
    for (std::size_t i = 0; i < to.size(); ++i) to[i] = condition.select(from[i], to[i]);
}

void classify(ByteView bytes) {
    VALGRIND_MAKE_MEM_UNDEFINED(bytes.data(), bytes.size());
}

void declassify(ByteView bytes) {
    VALGRIND_MAKE_MEM_DEFINED(bytes.data(), bytes.size());
}

bool declassify(Mask mask) {
    std::array<std::uint64_t, 1> bits{mask.bits()};
    declassify(bytes_of(bits));
    return bits[0] != 0;
}

} // namespace pkx::ct
