#include "schemes/smes/trapdoor.hpp"

#include "core/error.hpp"
#include "core/hash.hpp"

namespace pkx::smes {

using m31::Element;
using m31::Matrix;
using m31::Solution;

namespace {

/// A k for which k^2 `have` = `want`, if there is one. `have` has a nonzero first row.
Element root_of_ratio(const Matrix& want, const Matrix& have) {
    Element numerator = 0;
    Element denominator = 0;
    for (std::size_t c = 0; c < have.columns(); ++c) {
        const ct::Mask unusable = ct::is_zero(have(0, c));
        numerator = unusable.select(numerator, want(0, c));
        denominator = unusable.select(denominator, have(0, c));
    }
    return m31::sqrt_ratio(numerator, denominator);
}

/// With E1 = A B and E2 = A C, the unknown A cancels from C = B E1^-1 E2, which is linear in b.
/// If E1 is singular then B = C E2^-1 E1 serves, with c as the unknown (Peng et al., section
/// 2.1.3). A mask chooses between the two, so one large system is solved in either case.
Solution multiple_of_b(const Matrix& e1, const Matrix& e2, const Matrix& c_from_b,
                       const Matrix& b_from_c) {
    const Solution first = m31::solve(e1, e2);
    const Solution second = m31::solve(e2, e1);
    const Matrix minus_quotient = select(first.found, first.value, second.value);
    Matrix system = select(first.found, c_from_b, b_from_c);
    const Matrix diagonal_block = transpose(minus_quotient);
    const std::size_t s = e1.rows();
    const auto add = m31::kernels().add;
    for (std::size_t corner = 0; corner < s * s; corner += s) {
        for (std::size_t r = 0; r < s; ++r)
            add(&system(corner + r, corner), &diagonal_block(r, 0), s);
    }
    const Solution unknown = m31::kernel_vector(std::move(system));
    return {select(first.found, unknown.value, apply(b_from_c, unknown.value)),
            (first.found | second.found) & unknown.found};
}

} // namespace

SecretMaps::SecretMaps(Dimensions dimensions, const Seed& seed)
    : SecretMaps(dimensions, Hash("smes-maps").add(dimensions.s).add(seed.view()).stream()) {}

SecretMaps::SecretMaps(Dimensions dimensions, Rng rng)
    : size(dimensions), s_inverse(Matrix::random(size.m(), size.m(), rng)),
      a_from_x(Matrix::random(size.n(), size.n(), rng)),
      x_from_b(Matrix::random(size.n(), size.n(), rng)),
      c_from_b(Matrix::random(size.n(), size.n(), rng)) {}

ct::Mask SecretMaps::are_invertible() const {
    return is_invertible(s_inverse) & is_invertible(a_from_x) & is_invertible(x_from_b) &
           is_invertible(c_from_b);
}

Matrix inverse_of_secret(const Matrix& map) {
    Solution result = m31::inverse(map);
    // True of every key that pkx makes, so it says nothing about one.
    if (!ct::declassify(result.found)) throw damaged("the secret key is not a valid SMES key");
    return std::move(result.value);
}

Solution Trapdoor::invert(const Matrix& image) const {
    const Dimensions size = maps_.size;
    const auto square = [&](const Matrix& vector, std::size_t offset = 0) {
        return Matrix::from_rows(vector.row(0).subspan(offset, size.n()), size.s);
    };
    const Matrix central = apply(maps_.s_inverse, image);
    const Matrix e1 = square(central);
    const Matrix e2 = square(central, size.n());
    const Solution b = multiple_of_b(e1, e2, maps_.c_from_b, b_from_c_);

    // The central map is quadratic, so its value at this multiple of x fixes the scale up to sign.
    Matrix x = apply(maps_.x_from_b, b.value);
    Matrix have = square(apply(maps_.a_from_x, x)) *
                  join(square(b.value), square(apply(maps_.c_from_b, b.value)));
    const Matrix want = join(e1, e2);
    const Element scale = root_of_ratio(want, have);

    // The paper stops here, and so also inverts values that P never takes, such as -P(x).
    const ct::Mask is_preimage = equal(m31::multiply(scale, scale) * std::move(have), want);
    return {scale * std::move(x), b.found & is_preimage};
}

} // namespace pkx::smes
