// X-Wing (draft-connolly-cfrg-xwing-kem), which joins ML-KEM-768 to X25519, from libsodium.
#pragma once

#include "schemes/scheme.hpp"

namespace pkx {
namespace xwing {

constexpr std::string_view scheme_name = "xwing";
constexpr std::size_t secret_key_size = 32;
constexpr std::size_t kem_key_size = 1216;
constexpr std::size_t ciphertext_size = 1120;

/// The scheme's secret key is X-Wing's own. Its public key is X-Wing's, then an Ed25519 key.
[[nodiscard]] inline ByteView kem_half(ByteView public_key) {
    return public_key.first(kem_key_size);
}
[[nodiscard]] inline ByteView signing_half(ByteView public_key) {
    return public_key.subspan(kem_key_size);
}
/// The Ed25519 secret key, which is independent of X-Wing's two.
[[nodiscard]] Seed signing_seed(ByteView secret_key);

/// `kem_key` has kem_key_size bytes and `coins` 64. An invalid key is a bad-input Error.
[[nodiscard]] RawEncapsulation encapsulate(ByteView kem_key, ByteView coins);
[[nodiscard]] RawEncapsulation encapsulate(ByteView kem_key, Rng& rng);
/// Only an X25519 share of low order is refused. Other changes give an unrelated secret.
[[nodiscard]] RawDecapsulation decapsulate(ByteView secret_key, ByteView ciphertext);

} // namespace xwing

[[nodiscard]] std::unique_ptr<Scheme> make_xwing(std::string_view parameters);

} // namespace pkx
