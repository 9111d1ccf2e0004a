// libgcrypt's failures as Errors.
#pragma once

#include "core/error.hpp"

#include <gcrypt.h>

namespace pkx {

/// For calls that no input can make fail.
inline void require_libgcrypt(gcry_error_t status) {
    if (status == 0) return;
    throw Error(Fault::system, std::string("libgcrypt failed: ") + gcry_strerror(status),
                "check that memory is free and that libgcrypt is installed correctly");
}

} // namespace pkx
