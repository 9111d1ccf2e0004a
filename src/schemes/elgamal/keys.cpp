#include "schemes/elgamal/keys.hpp"

namespace pkx::elgamal {

Rng exponent_stream(const Scheme& scheme, ByteView secret_key, Use use) {
    if (secret_key.size() != Seed::size) {
        throw damaged("the secret key has the wrong size for " + scheme.name());
    }
    return Hash("elgamal-exponent").add(scheme.name()).add(name_of(use)).add(secret_key).stream();
}

} // namespace pkx::elgamal
