// Plain SHA-256 and SHA-512.
#pragma once

#include "core/bytes.hpp"

#include <utility>

struct gcry_md_handle;

namespace pkx {

/// A copy continues from the same prefix. The state is wiped when it goes.
class Sha2 {
public:
    enum class Width { bits_256, bits_512 };

    explicit Sha2(Width width);
    Sha2(const Sha2& other);
    Sha2(Sha2&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
    Sha2& operator=(Sha2 other) noexcept {
        std::swap(handle_, other.handle_);
        return *this;
    }
    ~Sha2();

    void update(ByteView bytes);
    /// The digest lasts as long as this object, which takes no more input.
    [[nodiscard]] ByteView finish();

private:
    gcry_md_handle* handle_ = nullptr;
};

} // namespace pkx
