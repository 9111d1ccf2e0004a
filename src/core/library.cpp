#include "core/library.hpp"

#include "core/error.hpp"
#include "core/secret.hpp"

#include <gmp.h>
#include <openssl/crypto.h>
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
    // No configuration file may swap the cipher, and tables of legacy names only slow start-up.
    OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG | OPENSSL_INIT_NO_LOAD_CRYPTO_STRINGS |
                            OPENSSL_INIT_NO_ADD_ALL_CIPHERS | OPENSSL_INIT_NO_ADD_ALL_DIGESTS |
                            OPENSSL_INIT_NO_ATEXIT,
                        nullptr);
    mp_set_memory_functions(gmp_allocate, gmp_reallocate, gmp_free);
}

} // namespace pkx
