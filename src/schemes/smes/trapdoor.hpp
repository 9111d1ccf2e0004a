// The secret side of P(x) = S(A B, A C), where A, B and C are s x s matrices of linear forms in x.
#pragma once

#include "arith/m31/elimination.hpp"
#include "schemes/smes/dimensions.hpp"

namespace pkx::smes {

/// The four random linear maps that a seed stands for, each in the direction that decryption
/// needs. The vectors a, b and c are the rows of A, B and C, one after another.
struct SecretMaps {
    SecretMaps(Dimensions dimensions, const Seed& seed);

    /// All but about four seeds in 2^31 pass.
    [[nodiscard]] ct::Mask are_invertible() const;

    Dimensions size;
    m31::Matrix s_inverse;
    m31::Matrix a_from_x;
    m31::Matrix x_from_b;
    m31::Matrix c_from_b;

private:
    SecretMaps(Dimensions dimensions, Rng rng);
};

/// The inverse of one of those maps. A seed that gives it none is a bad-input Error.
[[nodiscard]] m31::Matrix inverse_of_secret(const m31::Matrix& map);

class Trapdoor {
public:
    explicit Trapdoor(SecretMaps maps)
        : maps_(std::move(maps)), b_from_c_(inverse_of_secret(maps_.c_from_b)) {}

    /// One of the two rows x and -x that P maps to the row `image`. None is found if there is none,
    /// nor if A(x) is singular, which it is for one x in 2^31.
    [[nodiscard]] m31::Solution invert(const m31::Matrix& image) const;

private:
    SecretMaps maps_;
    m31::Matrix b_from_c_;
};

} // namespace pkx::smes
