// The torus T6(F_Q), for Q = q or q^5, with its width and back end chosen at run time.
#pragma once

#include "arith/tower/symbols.hpp"
#include "core/ct.hpp"

namespace pkx::tower {

/// Rows, as kernel.hpp lays them out. Only the tower that made one can read it.
using Element = SecretVector<Word>;

/// The narrowest shape that holds q. There is one for 1024 bits at degree 1, and 256 at degree 5.
[[nodiscard]] Shape shape_for(const mpz_class& q, std::size_t degree);

/// Whether the tower's polynomials are irreducible over the prime q (the paper's section 5.1).
[[nodiscard]] bool suits_tower(const mpz_class& q, std::size_t degree);

/// Constant-time throughout, but for psi, whose points are always public.
class Tower {
public:
    /// q is a prime that suits the tower and fits the shape.
    Tower(const mpz_class& q, Shape shape);
    Tower(const Tower&) = delete; // symbols refer to its modulus

    [[nodiscard]] const mpz_class& q() const { return q_; }
    [[nodiscard]] const Modulus& modulus() const { return modulus_; }
    [[nodiscard]] std::size_t degree() const { return degree_; }
    [[nodiscard]] std::size_t element_words() const { return degree_ * modulus_.limbs * row_words; }
    /// That of the current back end.
    [[nodiscard]] const ExtensionKernel& kernel() const;
    /// x -> x^(q^power).
    [[nodiscard]] const Automorphism& automorphism(std::size_t power) const {
        return automorphisms_[power % automorphisms_.size()];
    }
    /// The power of Frobenius that inverts on the torus.
    [[nodiscard]] std::size_t inversion() const { return 3 * degree_; }

    [[nodiscard]] const Element& one() const { return one_; }
    [[nodiscard]] Element multiply(const Element& a, const Element& b) const;
    [[nodiscard]] Element frobenius(const Element& a, std::size_t power) const;
    [[nodiscard]] Element invert(const Element& a) const { return frobenius(a, inversion()); }
    [[nodiscard]] ct::Mask equal(const Element& a, const Element& b) const;

    /// The first `count` of its 6 * degree coordinates. Number 5j + i multiplies b_i w^j.
    [[nodiscard]] Symbols coordinates(const Element& a, std::size_t count) const;
    [[nodiscard]] Element from_coordinates(const Symbols& coordinates) const;

    /// A point of the plane is `degree` pairs of symbols: coordinate i of a, and of b.
    [[nodiscard]] std::size_t point_symbols() const { return 2 * degree_; }
    /// Empty on the conic V(f).
    [[nodiscard]] std::optional<Element> psi(const Word* point) const;
    /// Clear for the two missing elements, 1 and w^6, which both give the point (1, 0) of V(f).
    ct::Mask rho(Word* point, const Element& a) const;

private:
    [[nodiscard]] std::size_t offset(std::size_t coordinate, std::size_t limb) const {
        return (coordinate % degree_ * modulus_.limbs + limb) * row_words + coordinate / degree_;
    }

    mpz_class q_;
    std::size_t degree_;
    Modulus modulus_;
    ExtensionKernel portable_;
    ExtensionKernel ifma_;
    SymbolKernel symbol_kernel_;
    std::vector<Automorphism> automorphisms_;
    Element one_;
};

} // namespace pkx::tower
