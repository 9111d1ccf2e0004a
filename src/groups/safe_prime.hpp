// The squares modulo a safe prime p: the subgroup of prime order (p - 1) / 2.
#pragma once

#include "arith/modulus.hpp"
#include "groups/group.hpp"

namespace pkx {

/// The prime of RFC 7919 with 2048, 3072 or 4096 bits; or, with 512 or 1024, the prime that the
/// RFC's recipe gives at that size. Those two are far too small to protect anything.
[[nodiscard]] Natural ffdhe_prime(std::size_t bits);

class SafePrimeGroup {
public:
    /// Only something to assign to, until assigned.
    class Element {
    public:
        Element() = default;
        /// The number, reduced modulo p.
        [[nodiscard]] const Natural& value() const { return value_; }

    private:
        friend class SafePrimeGroup;
        explicit Element(Natural value) : value_(std::move(value)) {}
        Natural value_;
    };

    /// `prime` is public, and its top limb is not zero. It is 7 modulo 8, so that 2 is a square and
    /// can be the generator.
    explicit SafePrimeGroup(LimbView prime);

    [[nodiscard]] const Modulus& modulus() const { return modulus_; }
    [[nodiscard]] const ScalarField& scalars() const { return scalars_; }
    [[nodiscard]] const Element& generator() const { return generator_; }
    [[nodiscard]] std::size_t encoded_size() const { return modulus_.encoded_size(); }
    /// Little-endian.
    void encode(const Element& a, MutableByteView out) const { modulus_.encode(a.value_, out); }
    [[nodiscard]] std::optional<Element> decode(ByteView bytes) const;
    /// The square of Modulus::random, which costs far less than a power of the generator.
    [[nodiscard]] Element random_element(Rng& rng) const;
    [[nodiscard]] Element multiply(const Element& a, const Element& b) const;
    [[nodiscard]] static ct::Mask equal(const Element& a, const Element& b);
    [[nodiscard]] std::vector<Element> products(std::span<const Product<Element>> batch) const;

private:
    Modulus modulus_;
    ScalarField scalars_;
    Element generator_;
};

static_assert(PrimeOrderGroup<SafePrimeGroup>);

} // namespace pkx
