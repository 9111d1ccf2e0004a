// Ownership of libcrypto's objects, and its failures as Errors.
#pragma once

#include "core/error.hpp"

#include <memory>

namespace pkx::ssh {

/// For calls that no input can make fail.
inline void require_libcrypto(bool succeeded) {
    if (succeeded) return;
    throw Error(Fault::system, "libcrypto failed",
                "check that memory is free and that OpenSSL is installed correctly");
}

template <class Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

template <class Object>
Owned<Object> own(Object* object, void (*release)(Object*)) {
    require_libcrypto(object != nullptr);
    return {object, release};
}

} // namespace pkx::ssh
