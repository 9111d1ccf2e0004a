#include "core/bytes.hpp"

#include <sodium.h>

namespace pkx {

std::string to_hex(ByteView bytes) {
    std::string hex(2 * bytes.size(), '\0');
    sodium_bin2hex(hex.data(), hex.size() + 1, bytes.data(), bytes.size());
    return hex;
}

} // namespace pkx
