#include "core/libcrypto.hpp"

#include "platform/process.hpp"

#include <dlfcn.h>

namespace pkx {
namespace {

Error libcrypto_is_missing() {
    return {Fault::system, std::string("this needs OpenSSL's libcrypto: ") + dlerror(),
            "install OpenSSL " OPENSSL_MSTR(OPENSSL_VERSION_MAJOR) ", or build pkx again"};
}

void* function_in(void* library, const char* name) {
    void* const function = dlsym(library, name);
    if (function == nullptr) throw libcrypto_is_missing();
    return function;
}

void* load_libcrypto() {
    const std::string file = platform::library_file("crypto", OPENSSL_SHLIB_VERSION);
    void* const library = dlopen(file.c_str(), RTLD_LAZY);
    if (library == nullptr) throw libcrypto_is_missing();
    const auto start = reinterpret_cast<decltype(&OPENSSL_init_crypto)>(
        function_in(library, "OPENSSL_init_crypto"));
    // No configuration file may swap a cipher, and tables of legacy names only slow start-up.
    require_libcrypto(start(OPENSSL_INIT_NO_LOAD_CONFIG | OPENSSL_INIT_NO_LOAD_CRYPTO_STRINGS |
                                OPENSSL_INIT_NO_ADD_ALL_CIPHERS | OPENSSL_INIT_NO_ADD_ALL_DIGESTS |
                                OPENSSL_INIT_NO_ATEXIT,
                            nullptr) == 1);
    return library;
}

} // namespace

void require_libcrypto(bool succeeded) {
    if (succeeded) return;
    throw Error(Fault::system, "libcrypto failed",
                "check that memory is free and that OpenSSL is installed correctly");
}

void* libcrypto_function(const char* name) {
    static void* const library = load_libcrypto();
    return function_in(library, name);
}

} // namespace pkx
