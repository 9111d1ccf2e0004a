#include "core/library.hpp"

#include "core/error.hpp"
#include "core/secret.hpp"

#include <gcrypt.h>
#include <gmp.h>
#include <sodium.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace pkx {
namespace {

// GMP's allocator may neither throw nor return null.
void* gmp_allocate(std::size_t size) {
    void* memory = std::malloc(size);
    if (memory == nullptr) {
        std::fputs(
            "pkx: error: out of memory\npkx: hint: free some memory, or raise the limit on it\n",
            stderr);
        std::_Exit(static_cast<int>(Fault::system));
    }
    return memory;
}

void gmp_free(void* memory, std::size_t size) {
    wipe({static_cast<std::uint8_t*>(memory), size});
    std::free(memory);
}

void* gmp_reallocate(void* memory, std::size_t old_size, std::size_t new_size) {
    void* moved = gmp_allocate(new_size);
    std::memcpy(moved, memory, std::min(old_size, new_size));
    gmp_free(memory, old_size);
    return moved;
}

} // namespace

void initialise_libraries() {
    if (sodium_init() < 0) {
        throw Error(Fault::system, "libsodium could not start",
                    "check that the system can supply random bytes");
    }
    // pkx wipes its own secrets, so libgcrypt's locked pool would only slow it.
    gcry_check_version(nullptr);
    gcry_control(GCRYCTL_DISABLE_SECMEM, 0);
    gcry_control(GCRYCTL_INITIALIZATION_FINISHED, 0);
    mp_set_memory_functions(gmp_allocate, gmp_reallocate, gmp_free);
}

} // namespace pkx
