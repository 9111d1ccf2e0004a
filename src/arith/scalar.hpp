// Exponents: integers modulo a group's public prime order, in constant time.
#pragma once

#include "core/ct.hpp"
#include "core/random.hpp"

#include <optional>

namespace pkx {

using Limb = unsigned long; // as in GMP; on macOS, std::uint64_t is another type
using LimbView = std::span<const Limb>;
constexpr std::size_t limb_bits = 64;

/// Always reduced, and as wide as its field's modulus whatever its value.
class Scalar {
public:
    Scalar() = default;

    [[nodiscard]] LimbView limbs() const { return limbs_; }
    /// A public bound: the value is below 2^bits. A short bound makes exponentiation cheaper.
    [[nodiscard]] std::size_t bits() const { return bits_; }

private:
    friend class ScalarField;
    Scalar(std::size_t limbs, std::size_t bits) : limbs_(limbs), bits_(bits) {}

    SecretVector<Limb> limbs_;
    std::size_t bits_ = 0;
};

class ScalarField {
public:
    /// `modulus` is an odd prime whose top limb is not zero.
    explicit ScalarField(LimbView modulus);

    [[nodiscard]] LimbView modulus() const { return modulus_; }
    [[nodiscard]] std::size_t bits() const { return bits_; }
    [[nodiscard]] std::size_t encoded_size() const { return divide_rounding_up(bits_, 8); }

    /// A little-endian integer of any length, reduced. Fewer bytes give a shorter bound.
    [[nodiscard]] Scalar reduce(ByteView integer) const;
    [[nodiscard]] Scalar from_u64(std::uint64_t value) const;
    /// Uniform but for a bias below 2^-128: one draw of encoded_size() + 16 bytes, reduced.
    [[nodiscard]] Scalar random(Rng& rng) const;
    /// The low `bits` bits of `a`, with that bound.
    [[nodiscard]] Scalar truncate(const Scalar& a, std::size_t bits) const;

    /// Little-endian, in encoded_size() bytes.
    void encode(const Scalar& a, MutableByteView out) const;
    /// Empty unless canonical. Only that verdict leaks.
    [[nodiscard]] std::optional<Scalar> decode(ByteView bytes) const;

    [[nodiscard]] Scalar add(const Scalar& a, const Scalar& b) const;
    [[nodiscard]] Scalar subtract(const Scalar& a, const Scalar& b) const;
    [[nodiscard]] Scalar negate(const Scalar& a) const { return subtract(zero(), a); }
    [[nodiscard]] Scalar multiply(const Scalar& a, const Scalar& b) const;
    /// Zero for zero.
    [[nodiscard]] Scalar invert(const Scalar& a) const;
    [[nodiscard]] Scalar select(ct::Mask condition, const Scalar& if_set,
                                const Scalar& if_clear) const;
    [[nodiscard]] ct::Mask is_zero(const Scalar& a) const;

private:
    [[nodiscard]] Scalar zero() const { return {modulus_.size(), bits_}; }
    [[nodiscard]] Scalar remainder(SecretVector<Limb> wide) const;

    std::vector<Limb> modulus_;
    std::size_t bits_;
};

} // namespace pkx
