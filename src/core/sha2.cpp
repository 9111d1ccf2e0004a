#include "core/sha2.hpp"

#include "core/libgcrypt.hpp"

namespace pkx {

Sha2::Sha2(Width width) {
    // Opening a handle takes a lock that all threads share, and copying one does not.
    const auto open = [](int algorithm) {
        gcry_md_hd_t handle = nullptr;
        require_libgcrypt(gcry_md_open(&handle, algorithm, 0));
        return handle;
    };
    static const std::array empty{open(GCRY_MD_SHA256), open(GCRY_MD_SHA512)};
    require_libgcrypt(gcry_md_copy(&handle_, empty.at(width == Width::bits_256 ? 0 : 1)));
}

Sha2::Sha2(const Sha2& other) {
    require_libgcrypt(gcry_md_copy(&handle_, other.handle_));
}

Sha2::~Sha2() {
    gcry_md_close(handle_);
}

void Sha2::update(ByteView bytes) {
    gcry_md_write(handle_, bytes.data(), bytes.size());
}

ByteView Sha2::finish() {
    return {gcry_md_read(handle_, 0), gcry_md_get_algo_dlen(gcry_md_get_algo(handle_))};
}

} // namespace pkx
