#pragma once

#include "schemes/elgamal/keys.hpp"
#include "schemes/registry.hpp"
#include "support/test.hpp"

namespace pkx::test {

/// One of each kind: a curve, T30 with a cofactor and without one, and T6.
inline const std::vector<std::string> protocol_schemes{"elgamal:ristretto255", "elgamal:t30-q32",
                                                       "elgamal:t30-q128", "elgamal:t6-q176"};

inline const Torus& small_torus() {
    return *std::get<const Torus*>(elgamal::group_of(find_scheme("elgamal:t30-q32")));
}

inline KeyPair keys_of(std::string_view scheme, std::uint64_t seed = 0) {
    Rng rng = seeded(seed);
    return generate_keys(find_scheme(scheme), rng);
}

/// The cause of the Error that `action` throws, or "no error".
template <class Action>
std::string cause_of(const Action& action) {
    try {
        (void)action();
    } catch (const Error& error) {
        return error.cause();
    }
    return "no error";
}

} // namespace pkx::test
