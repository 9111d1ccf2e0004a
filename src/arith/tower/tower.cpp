#include "arith/tower/tower.hpp"

#include "core/cpu.hpp"
#include "core/observation.hpp"

#include <stdexcept>

namespace pkx::tower {
namespace {

std::size_t residue(const mpz_class& q, unsigned modulus) {
    return mpz_fdiv_ui(q.get_mpz_t(), modulus);
}

template <class Predicate>
std::size_t first_shape(const Predicate& fits) {
    const Shape* found = std::find_if(std::begin(shapes), std::end(shapes), fits);
    if (found == std::end(shapes)) throw std::logic_error("q is too wide for the torus tower");
    return static_cast<std::size_t>(found - std::begin(shapes));
}

/// The r, s and t of Extension::square, in thirds. It multiplies by u + r and by v + s.
constexpr int square_thirds[3][6] = {
    {0, -1, 1, 0, 1, 1}, {-2, 1, 1, 2, 1, -1}, {0, 1, -1, 0, -1, 1}};

/// It refers to q.
Modulus make_modulus(const mpz_class& q, Shape shape) {
    Modulus modulus{.integer = q.get_mpz_t(), .bits = bit_length(q), .limbs = shape.limbs};
    const mpz_class one = (mpz_class(1) << (shape.limbs * radix_bits)) % q;
    write_limbs(modulus.q, shape.limbs, q);
    write_limbs(modulus.one, shape.limbs, one);
    write_limbs(modulus.r_squared, shape.limbs, one * one % q);
    mpz_class inverse = -q;
    mpz_invert(inverse.get_mpz_t(), inverse.get_mpz_t(),
               mpz_class(Limb{radix_mask + 1}).get_mpz_t());
    modulus.minus_inverse = inverse.get_si();

    // The residue of least magnitude, with the sign that 1 has in the normal basis.
    mpz_class third = one * ((q + 1) / 3) % q;
    if (2 * third > q) third -= q;
    const Word sign = sgn(third) * (shape.degree == 1 ? 1 : -1);
    Word limbs[most_limbs];
    write_limbs(limbs, shape.limbs, abs(third));
    for (std::size_t term = 0; term < 3; ++term) {
        for (std::size_t k = 0; k < shape.limbs; ++k) {
            for (std::size_t j = 0; j < 6; ++j) {
                modulus.square_terms[term][k * row_words + j] =
                    sign * square_thirds[term][j] * limbs[k];
            }
        }
    }
    return modulus;
}

/// Sends w to w^exponent, where w^6 = -1 - w^3.
Automorphism make_automorphism(std::size_t exponent, std::size_t rotation) {
    Automorphism map{.rotation = rotation};
    std::fill_n(map.plus, row_words, zero_lane);
    std::fill_n(map.minus, row_words, zero_lane);
    for (Word j = 0; j < 6; ++j) {
        const std::size_t image = j * exponent % 9;
        if (image < 6) {
            map.plus[image] = j;
        } else {
            map.minus[image - 6] = map.minus[image - 3] = j;
        }
    }
    return map;
}

std::vector<Automorphism> make_automorphisms(const mpz_class& q, std::size_t degree) {
    // b_i is t^k + t^-k for k = 7^i, so Frobenius rotates by the i for which k is q or -q.
    constexpr std::array<std::size_t, 11> rotations{0, 0, 3, 4, 1, 2, 2, 1, 4, 3, 0};
    std::vector<Automorphism> maps;
    for (std::size_t power = 0, exponent = 1; power < 6 * degree; ++power) {
        maps.push_back(make_automorphism(exponent, power * rotations[residue(q, 11)] % degree));
        exponent = exponent * residue(q, 9) % 9;
    }
    return maps;
}

} // namespace

Shape shape_for(const mpz_class& q, std::size_t degree) {
    return shapes[first_shape([&](Shape shape) {
        return shape.degree == degree &&
               bit_length(q) + headroom_bits(degree) <= shape.limbs * radix_bits;
    })];
}

bool suits_tower(const mpz_class& q, std::size_t degree) {
    return q > 5 && (residue(q, 9) == 2 || residue(q, 9) == 5) &&
           (degree == 1 || (residue(q, 11) > 1 && residue(q, 11) < 10));
}

Tower::Tower(const mpz_class& q, Shape shape)
    : q_(q), degree_(shape.degree), modulus_(make_modulus(q_, shape)),
      automorphisms_(make_automorphisms(q, degree_)) {
    const std::size_t index = first_shape(
        [&](Shape known) { return known.limbs == shape.limbs && known.degree == shape.degree; });
    symbol_kernel_ = symbol_kernel(index);
    portable_ = ifma_ = portable_kernel(index);
#if defined(__x86_64__)
    ifma_ = ifma_kernel(index);
#endif
    Symbols unit(modulus_, 6 * degree_);
    for (std::size_t i = 0; i < degree_; ++i) {
        unit.set_vartime(i, degree_ == 1 ? mpz_class(1) : q - 1);
    }
    one_ = from_coordinates(unit);
}

const ExtensionKernel& Tower::kernel() const {
    const bool has_ifma = use_ifma();
    note_running(has_ifma ? Implementation::avx512_ifma : Implementation::portable);
    return has_ifma ? ifma_ : portable_;
}

Element Tower::multiply(const Element& a, const Element& b) const {
    Element product(element_words());
    kernel().multiply(product.data(), a.data(), b.data(), modulus_);
    return product;
}

Element Tower::frobenius(const Element& a, std::size_t power) const {
    Element image(element_words());
    kernel().apply(image.data(), a.data(), automorphism(power));
    return image;
}

ct::Mask Tower::equal(const Element& a, const Element& b) const {
    std::uint64_t any = 0;
    Word difference[most_limbs];
    Word symbol[most_limbs];
    for (std::size_t c = 0; c < 6 * degree_; ++c) {
        const std::size_t first = offset(c, 0);
        for (std::size_t k = 0; k < modulus_.limbs; ++k) {
            difference[k] = a[first + k * row_words] - b[first + k * row_words];
        }
        symbol_kernel_.to_symbol(symbol, difference, modulus_);
        for (std::size_t k = 0; k < modulus_.limbs; ++k) any |= symbol[k];
    }
    return ct::is_zero(any);
}

Symbols Tower::coordinates(const Element& a, std::size_t count) const {
    Symbols symbols(modulus_, count);
    Word number[most_limbs];
    for (std::size_t c = 0; c < count; ++c) {
        for (std::size_t k = 0; k < modulus_.limbs; ++k) number[k] = a[offset(c, k)];
        symbol_kernel_.to_symbol(symbols.at(c), number, modulus_);
    }
    return symbols;
}

Element Tower::from_coordinates(const Symbols& coordinates) const {
    Element a(element_words());
    Word number[most_limbs];
    for (std::size_t c = 0; c < coordinates.size(); ++c) {
        symbol_kernel_.from_symbol(number, coordinates.at(c), modulus_);
        for (std::size_t k = 0; k < modulus_.limbs; ++k) a[offset(c, k)] = number[k];
    }
    return a;
}

std::optional<Element> Tower::psi(const Word* point) const {
    Element a(element_words());
    if (symbol_kernel_.psi(a.data(), point, modulus_) == 0) return std::nullopt;
    return a;
}

ct::Mask Tower::rho(Word* point, const Element& a) const {
    return ct::Mask::from_bit(symbol_kernel_.rho(point, a.data(), modulus_) & 1);
}

} // namespace pkx::tower
