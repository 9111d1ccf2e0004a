// Encapsulations of a chosen x, to reach the cases that come up once in 2^31.
#pragma once

#include "model.hpp"
#include "schemes/keys.hpp"
#include "schemes/smes/public_map.hpp"

namespace pkx::test {

/// `keys` are those of smes:S or cs-smes:S.
inline smes::SecretMaps maps_of(const KeyPair& keys, std::size_t s) {
    return {{s}, Seed(keys.secret_key.bytes().first<Seed::size>())};
}

/// A vector that, read as an s x s matrix, is singular.
inline Matrix singular_vector(std::size_t s, Rng& rng) {
    return Matrix::from_rows(flat(random_of_rank(s, s - 1, rng)), s * s);
}

inline Matrix x_with_singular_a(const smes::SecretMaps& maps, Rng& rng) {
    return apply(m31::inverse(maps.a_from_x).value, singular_vector(maps.size.s, rng));
}

/// What a sender who drew `x` would make.
inline RawEncapsulation encapsulation_of(const Matrix& x, const KeyPair& keys, std::size_t s) {
    Bytes ciphertext =
        to_bytes(bytes_of(smes::PublicMap({s}, keys.public_key.bytes()).evaluate(x).row(0)));
    append(ciphertext, Hash("smes-tag").add(bytes_of(x.row(0))).digest());
    return {ciphertext, to_secret_bytes(bytes_of(x.row(0)))};
}

} // namespace pkx::test
